<?cs include!"console/catalog/macros/catalog.cs" ?><?cs include!"console/volumes/macros/volume.cs" ?>
<?cs call:form_dialog_open("Create Volume", "") ?>
<?cs call:text_field(form.name, "Name", "Volume name is required", "Up to 50 lowercase letters, digits and hyphens.") ?>
<?cs call:one_of_field(form.kind, "Kind", "Clusters mount a dataset read-only, and the others read-write.") ?>
<?cs call:one_of_field(form.site, "Site", "Only clusters at this site can mount it. On a local site it is a folder that Drover makes.") ?>
<?cs if:?pool_sites ?>
  <fieldset class="stack" data-shown-by="site" data-shown-for="<?cs var:pool_sites ?>"><?cs call:source_fields() ?></fieldset>
<?cs /if ?>
<?cs if:?grants ?><?cs call:projects_field() ?><?cs /if ?>
<?cs call:form_dialog_close("Create", "primary") ?>

<?cs include!"console/catalog/macros/catalog.cs" ?><?cs include!"console/volumes/macros/volume.cs" ?>
<?cs call:form_dialog_open(title, "") ?>
<?cs if:?form.source.name ?><?cs call:source_fields() ?><?cs /if ?>
<?cs call:projects_field() ?>
<?cs call:form_dialog_close("Save", "primary") ?>

<?cs include!"console/network/macros/network.cs" ?>
<?cs call:form_dialog_open("Reserve Address", "") ?>
<?cs call:radio_field(form.site, "Site", "Please select a site") ?>
<p class="muted">The project gets a free public address of the site, and keeps it until it is released. Attach it on a
  cluster's Network &amp; Security tab.</p>
<?cs call:form_dialog_close("Reserve", "primary") ?>

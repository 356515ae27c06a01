<?cs include!"console/alerts/macros/alerts.cs" ?><?cs
include!"console/catalog/macros/catalog.cs" ?>
<?cs call:form_dialog_open("Silence Alert", "") ?>
<p>Nothing is sent about <strong><?cs var:rule ?>: <?cs var:subject ?></strong>, even if it ends and fires again. What is
  still news when the time is up is sent then. You can lift it earlier, under Silences.</p>
<?cs call:one_of_field(form.minutes, "Silence For", "") ?>
<?cs if:?cluster ?><?cs call:option_box(form.whole_rule, "Also everything else that this rule finds in " + cluster) ?><?cs /if ?>
<?cs call:form_dialog_close("Save", "primary") ?>

<?cs include!"console/alerts/macros/alerts.cs" ?>
<?cs call:form_dialog_open("Select Alerts", "") ?>
<?cs if:?form.rules.choices ?>
  <?cs call:choices_open(form.rules, "Rules", "Please select at least one alert") ?><?cs call:named_boxes(form.rules) ?>
  <?cs call:choices_close(form.rules, "Nothing changes on the cluster's nodes.") ?>
<?cs /if ?>
<?cs call:form_dialog_close("Attach", "primary") ?>

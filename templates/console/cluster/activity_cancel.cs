<?cs call:form_dialog_open("Cancel Operation", "") ?>
<p>Stop <strong><?cs var:title ?></strong> on <strong><?cs var:cluster.name ?></strong>? You can retry it afterwards.</p>
<?cs call:form_dialog_close("Cancel Operation", "danger") ?>

<?cs call:form_dialog_open("Cancel Operation", "") ?>
<p>Stop <strong><?cs var:title ?></strong> on <strong><?cs var:cluster.name ?></strong>? You can retry it afterwards.</p>
<p class="muted">Its scripts on the nodes are ended, with all that they started. Work that must not be left half done finishes first.</p>
<?cs call:form_dialog_close("Cancel Operation", "danger") ?>

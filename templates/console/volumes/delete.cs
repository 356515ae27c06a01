<?cs call:form_dialog_open("Delete Volume", "") ?>
<p>Delete <strong><?cs var:name ?></strong>? No cluster can mount it afterwards.</p>
<p class="remark"><?cs var:fate ?></p>
<?cs if:?projects ?><p>These projects lose it:</p><?cs call:chips(projects, "folder") ?><?cs /if ?>
<?cs call:form_dialog_close("Delete", "danger") ?>

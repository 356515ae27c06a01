<?cs include!"console/parts/kit.cs" ?><?cs call:form_dialog_open("Remove File", "") ?>
<p>Remove <strong><?cs var:file ?></strong> from <?cs var:name ?>? Drover keeps no other copy of it.</p>
<?cs call:form_dialog_close("Remove", "danger") ?>

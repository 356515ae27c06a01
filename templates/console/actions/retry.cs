<?cs include!"console/parts/kit.cs" ?><?cs call:form_dialog_open("Retry", "") ?>
<p>Run the creation of <strong><?cs var:cluster.name ?></strong> again, with the same settings?</p>
<?cs call:form_dialog_close("Retry", "primary") ?>

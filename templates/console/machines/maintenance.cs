<?cs call:form_dialog_open("Start Maintenance", "") ?>
<p>No new cluster gets <strong><?cs var:machine.name ?></strong> until its maintenance ends.
  <?cs if:?machine.cluster ?>It stays in <?cs var:machine.cluster ?>, and goes on taking jobs there.<?cs /if ?></p>
<?cs call:form_dialog_close("Start Maintenance", "primary") ?>

<?cs call:form_dialog_open("Delete SSH Key", "") ?>
<p>Delete <strong><?cs var:key.name ?></strong> from this project? New clusters can no longer be given it.</p>
<p><code><?cs var:key.fingerprint ?></code></p>
<?cs if:?members ?>
  <p>It opens these members' accounts. Those that have it through its owner lose it; one on which it was pasted keeps it.</p>
  <?cs call:chips(members, "user") ?>
<?cs /if ?>
<?cs if:?clusters ?>
  <?cs call:banner_open("amber", "triangle-alert") ?>
  <p>It cannot be deleted while these clusters use it:</p>
  <?cs call:chips(clusters, "server") ?>
  <?cs call:banner_close() ?>
<?cs /if ?>
<?cs call:form_dialog_close("Delete", "danger") ?>

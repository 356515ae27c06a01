<?cs include!"console/access/people/macros/person.cs" ?>
<?cs call:secret_open("One-Time Link", "one-time-link", link, "the link") ?>
<p>Send it to <strong><?cs var:name ?></strong> privately: whoever opens it sets this account's password. It works once,
  within <?cs var:days ?> days.</p>
<?cs call:secret_close() ?>

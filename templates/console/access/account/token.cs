<?cs include!"console/access/people/macros/person.cs" ?>
<?cs call:secret_open("Your New API Token", "new-token", token, "the token") ?>
<p>It may do whatever you may, until <?cs call:time(expires_at) ?>. With it in the variable <code>TOKEN</code>, try:</p>
<?cs call:copy_row("token-example", example, "the command") ?>
<?cs call:secret_close() ?>

<?cs include!"console/access/people/macros/person.cs" ?>
<?cs call:secret_open("Signing Secret", "signing-secret", secret, "the secret") ?>
<p>Each request has the header <code>Drover-Signature</code>: <code>v1=</code> and, in hexadecimal, the HMAC-SHA256 under
  this secret of <code>Drover-Timestamp</code>, a full stop and the body.</p>
<?cs call:secret_close() ?>

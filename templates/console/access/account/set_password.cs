<?cs call:door_open("Set your password") ?>
<form class="stack" method="post" action="/set-password">
  <div>
    <h1>Set your password</h1>
    <p class="muted">You will sign in as <strong><?cs var:user ?></strong>. This link works once.</p>
  </div>
  <input type="hidden" name="csrf_token" value="<?cs var:csrf_token ?>">
  <input type="hidden" name="token" value="<?cs var:token ?>">
  <input type="text" value="<?cs var:user ?>" autocomplete="username" hidden>
  <?cs call:form_failure() ?>
  <?cs call:password_field(form.password, "New password", "new-password", "At least " + least + " characters.") ?>
  <?cs call:password_field(form.confirmation, "Confirm password", "new-password", "") ?>
  <button type="submit" class="button primary">Set password</button>
</form>
<?cs call:door_close() ?>

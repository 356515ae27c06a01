<?cs call:door_open("Sign in") ?>
<form class="stack" method="post" action="/sign-in">
  <h1>Sign in</h1>
  <input type="hidden" name="csrf_token" value="<?cs var:csrf_token ?>">
  <input type="hidden" name="next" value="<?cs var:next ?>">
  <?cs if:?sso.url ?>
    <?cs if:?sso.failure ?><?cs call:banner("red", "circle-alert", sso.failure) ?><?cs /if ?>
    <?cs call:link_button(sso.url, "Sign in with " + sso.title, "log-in", "primary provider") ?>
    <p class="alternative muted">or with a password</p>
  <?cs /if ?>
  <?cs call:form_failure() ?>
  <?cs call:field_open(form.name, "User name", "") ?>
  <input type="text"<?cs call:field_attributes(form.name) ?> value="<?cs var:form.name.value ?>" autocomplete="username"
         autocapitalize="none" spellcheck="false" required<?cs if:!?sso.url ?> autofocus<?cs /if ?>>
  <?cs call:field_close(form.name, "") ?>
  <?cs call:password_field(form.password, "Password", "current-password", "") ?>
  <button type="submit" class="button<?cs if:!?sso.url ?> primary<?cs /if ?>">Sign in</button>
  <p class="hint">No password yet, or lost it? Ask your operator for a one-time link. On the console's host,
    <code>drover password-link --user NAME</code> prints one.</p>
</form>
<?cs call:door_close() ?>

<?cs call:form_dialog_open("Change Password", "") ?>
<?cs call:password_field(form.old_password, "Present password", "current-password", "") ?>
<?cs call:password_field(form.password, "New password", "new-password", advice) ?>
<?cs call:password_field(form.confirmation, "Confirm password", "new-password", "") ?>
<div class="field" data-field>
  <label class="choice">
    <input type="checkbox"<?cs call:field_attributes(form.end_tokens) ?> value="yes"<?cs if:?form.end_tokens.value ?> checked<?cs /if ?>>
    <span>End my API tokens<small>Whoever knew the old password could have made one.</small></span>
  </label>
<?cs call:field_close(form.end_tokens, "You are signed out everywhere else.") ?>
<?cs call:form_dialog_close("Change Password", "primary") ?>

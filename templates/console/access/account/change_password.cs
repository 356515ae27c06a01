<?cs call:form_dialog_open("Change Password", "") ?>
<?cs call:password_field(form.old_password, "Present password", "current-password", "") ?>
<?cs call:password_field(form.password, "New password", "new-password", advice) ?>
<?cs call:password_field(form.confirmation, "Confirm password", "new-password", "") ?>
<p class="muted">You are signed out everywhere else. Your API tokens keep working.</p>
<?cs call:form_dialog_close("Change Password", "primary") ?>

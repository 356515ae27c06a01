<?cs include!"console/access/ssh_keys/macros/fields.cs" ?>
<?cs call:form_dialog_open("Add SSH Key", "") ?>
<?cs call:key_fields(form.name, form.public_key, "Key name is required", "Public key is required") ?>
<p class="muted">Within seconds it opens the account of each member that is linked to you. Add only keys of your own.</p>
<?cs call:form_dialog_close("Add Key", "primary") ?>

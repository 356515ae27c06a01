<?cs include!"console/access/ssh_keys/macros/fields.cs" ?>
<?cs call:form_dialog_open("Add SSH Key", "") ?>
<?cs call:key_fields(form.name, form.public_key, "Key name is required", "Public key is required") ?>
<?cs call:form_dialog_close("Add Key", "primary") ?>

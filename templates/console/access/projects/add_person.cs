<?cs include!"console/access/people/macros/person.cs" ?>
<?cs call:form_dialog_open("Add Existing Person", "") ?>
<?cs call:text_field(form.name, "User Name", "User name is required", "What they already sign in with.") ?>
<?cs call:role_field(form.role) ?>
<?cs call:form_dialog_close("Add", "primary") ?>

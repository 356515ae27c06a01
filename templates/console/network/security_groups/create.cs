<?cs call:form_dialog_open("Create Security Group", "") ?>
<?cs call:text_field(form.name, "Group Name", "Group name is required", "Up to 50 lowercase letters, digits and hyphens.") ?>
<?cs call:form_dialog_close("Create", "primary") ?>

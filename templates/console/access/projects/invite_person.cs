<?cs include!"console/access/people/macros/person.cs" ?>
<?cs call:form_dialog_open("Invite New Person", "") ?>
<?cs call:new_name_field(form.name) ?>
<?cs call:role_field(form.role) ?>
<?cs call:form_dialog_close("Invite", "primary") ?>

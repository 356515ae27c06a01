<?cs include!"console/access/people/macros/ways_in.cs" ?>
<?cs include!"console/access/people/macros/person.cs" ?>
<?cs call:form_dialog_open("Change Role", "") ?>
<p>The role of <strong><?cs var:form.name.value ?></strong> in this project. It holds from their next request.</p>
<?cs call:role_field(form.role) ?>
<?cs call:ways_in_field(1) ?>
<?cs call:form_dialog_close("Change Role", "primary") ?>

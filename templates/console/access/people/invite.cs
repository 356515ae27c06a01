<?cs include!"console/access/people/macros/person.cs" ?>
<?cs call:form_dialog_open("Invite Person", "") ?>
<?cs call:new_name_field(form.name) ?>
<div class="field">
  <label class="choice">
    <input type="checkbox"<?cs call:field_attributes(form.operator) ?> value="yes"<?cs if:?form.operator.value ?> checked<?cs /if ?>>
    <span>Make them an operator</span>
  </label>
<?cs call:field_close(form.operator, "Operators may do everything. Others get their roles in each project's Settings.") ?>
<?cs call:form_dialog_close("Invite", "primary") ?>

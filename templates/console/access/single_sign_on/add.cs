<?cs include!"console/access/people/macros/person.cs" ?>
<?cs call:form_dialog_open("Map Group", "") ?>
<?cs call:text_field(form.group, "Group", "Group is required", "Exactly as the provider spells it. * is everybody whom it signs in.") ?>
<?cs call:role_field(form.role) ?>
<?cs call:field_open(form.project, "Project", "") ?>
<select<?cs call:field_attributes(form.project) ?>>
  <option value="">None, for operators</option>
  <?cs each:project = form.project.choices ?>
    <option value="<?cs var:project.value ?>"<?cs if:?project.chosen ?> selected<?cs /if ?>><?cs var:project.value ?></option>
  <?cs /each ?>
</select>
<?cs call:field_close(form.project, "Those who were in the group at their last sign-in get the role at once.") ?>
<?cs call:form_dialog_close("Map Group", "primary") ?>

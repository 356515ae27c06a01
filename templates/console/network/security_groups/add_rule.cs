<?cs include!"console/network/security_groups/macros/rules.cs" ?>
<?cs call:form_dialog_open("Add Rule", "") ?>
<?cs call:field_open(form.protocol, "Protocol", "") ?>
<select<?cs call:field_attributes(form.protocol) ?>>
  <?cs each:option = form.protocol.choices ?>
    <option value="<?cs var:option.value ?>"<?cs if:?option.chosen ?> selected<?cs /if ?>><?cs var:option.label ?></option>
  <?cs /each ?>
</select>
<?cs call:field_close(form.protocol, "") ?>
<?cs call:text_field(form.ports, "Port or Range", "", "For TCP and UDP: 22, 8000-8100 or all.") ?>
<?cs call:source_field() ?>
<?cs call:sharing_note() ?>
<?cs call:form_dialog_close("Add Rule", "primary") ?>

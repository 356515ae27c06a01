<?cs include!"console/parts/kit.cs" ?><?cs call:form_dialog_open("Add Rule", "") ?>
<?cs call:field_open(form.protocol, "Protocol", "") ?>
<select<?cs call:field_attributes(form.protocol) ?>>
  <?cs each:option = form.protocol.choices ?>
    <option value="<?cs var:option.value ?>"<?cs if:?option.chosen ?> selected<?cs /if ?>><?cs var:option.label ?></option>
  <?cs /each ?>
</select>
<?cs call:field_close(form.protocol, "") ?>
<?cs call:text_field(form.ports, "Port or Range", "", "For TCP and UDP: 22, 8000-8100 or all.") ?>
<?cs call:text_field(form.source, "Source", "Source is required",
                     "An address or a range, IPv4 or IPv6. Anywhere is 0.0.0.0/0 or ::/0. The console sees you as " + address + ".") ?>
<?cs if:?clusters ?>
  <?cs call:banner_open("blue", "info") ?>
  <p>These clusters get the rule. Nothing restarts.</p><?cs call:chips(clusters, "server") ?>
  <?cs call:banner_close() ?>
<?cs /if ?>
<?cs call:form_dialog_close("Add Rule", "primary") ?>

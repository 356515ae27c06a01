<?cs def:reservation_fields(nodes_hint, price_hint) ?>
  <?cs call:field_open(form.nodes, "Nodes", "Node count is required") ?>
  <?cs call:stepper_open("nodes") ?>
  <input type="number"<?cs call:field_attributes(form.nodes) ?> value="<?cs var:form.nodes.value ?>" min="1" required
         data-too-low="Node count cannot be less than 1">
  <?cs call:stepper_close("nodes") ?>
  <?cs call:field_close(form.nodes, nodes_hint) ?>
  <?cs call:text_field(form.hourly_price, "Price of a node for an hour, in " + currency, "", price_hint) ?>
  <?cs call:text_field(form.ends_at, "Ends At", "", "A day such as 2030-01-31, at 00:00 UTC, or empty for no end. Clusters that are still on it then go on as On-Demand.") ?>
  <?cs if:?credit_error ?><?cs call:banner("red", "circle-alert", credit_error) ?><?cs /if ?>
<?cs /def ?>

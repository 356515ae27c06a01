<?cs include!"console/billing/private_clusters/macros/fields.cs" ?>
<?cs call:form_dialog_open("Reserve a Private Cluster", "") ?>
<p>The nodes leave the on-demand inventory, and <strong><?cs var:project_name ?></strong> is charged for them from now.</p>
<?cs call:text_field(form.name, "Name", "Name is required", "Up to 50 lowercase letters, digits and hyphens.") ?>
<?cs call:field_open(form.plan, "Plan", "Please select a plan") ?>
<select<?cs call:field_attributes(form.plan) ?>>
  <?cs each:plan = form.plan.choices ?>
    <option value="<?cs var:plan.value ?>"<?cs if:?plan.chosen ?> selected<?cs /if ?>><?cs var:plan.label ?></option>
  <?cs /each ?>
</select>
<?cs call:field_close(form.plan, "") ?>
<?cs call:reservation_fields("Workers only. Controllers and login nodes come on top.", "Empty for the plan's price.") ?>
<?cs call:form_dialog_close("Reserve", "primary") ?>

<?cs include!"console/machines/macros/fields.cs" ?>
<?cs call:form_dialog_open("Edit Machine", "wide") ?>
<?cs if:?machine.cluster ?>
  <?cs call:banner("blue", "info", "While a cluster uses the machine, its site, plan, switch and node address stay as they are.") ?>
<?cs /if ?>
<div class="machine-fields">
  <?cs call:text_field(form.address, "SSH Address", "Address is required", "The accepted host key stays.") ?>
  <?cs call:text_field(form.name, "Name", "", "Empty to use the address.") ?>
  <?cs call:machine_fields() ?>
  <?cs call:machine_fingerprint_field() ?>
</div>
<?cs call:console_host_field() ?>
<?cs call:form_dialog_close("Save", "primary") ?>

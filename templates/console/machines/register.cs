<?cs include!"console/machines/macros/register.cs" ?><?cs call:register_open() ?>
<form class="card card-body stack" method="post" action="<?cs var:action ?>" data-validate>
  <?cs call:form_tokens() ?><?cs call:form_failure() ?>
  <div class="machine-fields">
    <?cs if:?is_hostlist ?>
      <?cs call:text_field(form.address, "Hostlist", "Address is required", "Such as gpu-[01-08] or 10.0.0.[11-18]; up to 1,024 machines.") ?>
      <?cs call:text_field(form.name, "Names", "", "A hostlist of the same length, or empty to use the addresses.") ?>
      <?cs call:machine_fields() ?>
    <?cs else ?>
      <?cs call:text_field(form.address, "SSH Address", "Address is required", "A host name or an IP address.") ?>
      <?cs call:text_field(form.name, "Name", "", "Empty to use the address.") ?>
      <?cs call:machine_fields() ?>
      <?cs call:machine_fingerprint_field() ?>
    <?cs /if ?>
  </div>
  <?cs if:!?is_hostlist ?><?cs call:console_host_field() ?><?cs /if ?>
  <div class="buttons"><button type="submit" class="button primary">Register</button></div>
</form>
<?cs call:register_close() ?>

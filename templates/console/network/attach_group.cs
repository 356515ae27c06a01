<?cs include!"console/network/macros/network.cs" ?>
<?cs call:form_dialog_open("Attach Security Group", "") ?>
<?cs if:?form.name.choices ?>
  <?cs call:radio_field(form.name, "Security Group", "Please select a Security Group") ?>
  <p class="muted">The login node lets in what any of its groups allows. Nothing restarts.</p>
<?cs else ?>
  <p>All of this project's groups are attached. Create another under <a href="<?cs var:groups_url ?>">Security Groups</a>.</p>
<?cs /if ?>
<?cs call:form_dialog_close("Attach", "primary") ?>

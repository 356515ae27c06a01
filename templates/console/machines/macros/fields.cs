<?cs def:machine_options(menu, unchosen) ?>
  <?cs if:unchosen ?><option value=""><?cs var:unchosen ?></option><?cs /if ?>
  <?cs each:option = menu.choices ?>
    <option value="<?cs var:option.value ?>"<?cs if:?option.chosen ?> selected<?cs /if ?>><?cs var:option.label ?></option>
  <?cs /each ?>
<?cs /def ?>

<?cs def:machine_select(picker, picker_label, picker_missing, picker_unchosen, picker_hint) ?>
  <?cs call:field_open(picker, picker_label, picker_missing) ?>
  <select<?cs call:field_attributes(picker) ?>><?cs call:machine_options(picker, picker_unchosen) ?></select>
  <?cs call:field_close(picker, picker_hint) ?>
<?cs /def ?>

<?cs def:machine_login_fields() ?>
  <?cs call:text_field(form.user, "User", "", "root, unless you name a user with sudo and no password.") ?>
  <?cs call:text_field(form.port, "Port", "", "22, unless you name another.") ?>
  <?cs call:text_field(form.jump_host, "Jump Host", "", "As user@host:port, if the console cannot reach the machine itself.") ?>
<?cs /def ?>

<?cs def:machine_fields() ?>
  <?cs call:machine_select(form.site, "Site", "Please select a site", "", "") ?>
  <?cs call:machine_select(form.plan, "Plan", "Please select a plan", "Choose…", "A site needs at least one service machine.") ?>
  <?cs call:machine_login_fields() ?>
  <?cs call:text_field(form.switch, "Switch Label", "", "Machines with one label are handed out together.") ?>
  <?cs call:text_field(form.node_address, "Node Address", "", "The IP address that other nodes use, if SSH arrives at another.") ?>
  <?cs call:text_field(form.jump_fingerprint, "Jump Host's Fingerprint", "", "If you give it, a matching key is accepted at once.") ?>
<?cs /def ?>

<?cs def:machine_fingerprint_field() ?>
  <?cs call:text_field(form.fingerprint, "Host Key Fingerprint", "", "SHA256:… If you give it, a matching key is accepted at once.") ?>
<?cs /def ?>

<?cs def:console_host_field() ?>
  <div class="field">
    <label class="choice">
      <input type="checkbox" name="allow_console_host" value="yes"<?cs if:?form.allow_console_host.value ?> checked<?cs /if ?>>
      <span>Allow this machine to be the console's own host
        <small>A cluster's root there can read the console's key and secrets, and so reach every other cluster.</small></span>
    </label>
  </div>
<?cs /def ?>

<?cs if:?member ?><?cs call:form_dialog_open("Edit " + member.name, "wide") ?>
<?cs else ?><?cs call:form_dialog_open("Create Member", "wide") ?>
  <?cs call:text_field(form.login, "Login Name", "A login name is required",
                       "Up to 32 lowercase letters, digits, hyphens, underscores and dots. It cannot be changed later.") ?>
<?cs /if ?>
<?cs call:code_field(form.public_keys, "Public Keys", "", "The content of their .pub files, one key a line; up to 20.") ?>
<?cs call:field_open(form.user, "Console User", "") ?>
<select<?cs call:field_attributes(form.user) ?>>
  <option value="">None</option>
  <?cs each:option = form.user.choices ?>
    <option<?cs if:?option.chosen ?> selected<?cs /if ?>><?cs var:option.value ?></option>
  <?cs /each ?>
</select>
<?cs call:field_close(form.user, "Every SSH key that this person adds to the project opens the account too. As a researcher, they control the member's jobs here.") ?>
<?cs if:?has_mail_server ?>
  <?cs call:text_field(form.mail, "Mail Address", "", "Their jobs' --mail-type sends here, whatever --mail-user names.") ?>
<?cs else ?>
  <?cs call:text_field(form.mail, "Mail Address", "", "For their jobs' --mail-type. Nothing is sent until the operator sets up a mail server.") ?>
<?cs /if ?>
<?cs if:?form.groups.choices || ?form.groups.error ?>
  <?cs call:choices_open(form.groups, "Groups", "") ?>
  <div class="choice-list">
    <?cs each:option = form.groups.choices ?>
      <label class="choice"><input type="checkbox"<?cs call:choice_attributes(form.groups, option) ?>><span><?cs var:option.value ?></span></label>
    <?cs /each ?>
  </div>
  <?cs call:choices_close(form.groups, "A job counts against the group that they joined first, or the one named with --account.") ?>
<?cs /if ?>
<div class="field" data-field>
  <label class="choice">
    <input type="checkbox"<?cs call:field_attributes(form.sudo) ?> value="yes"<?cs if:?form.sudo.value ?> checked<?cs /if ?>>
    <span>Allow sudo<small>They can become root, read every home and lift every limit.</small></span>
  </label>
<?cs call:field_close(form.sudo, "") ?>
<?cs if:?member ?><?cs call:form_dialog_close("Save", "primary") ?>
<?cs else ?>
  <details class="inset"<?cs if:?form.uid.value || ?form.home.value || ?form.home.error || ?form.inherit_files.value || ?form.login.error ?> open<?cs /if ?>>
    <summary>They already have a home on a volume<?cs call:icon("chevron-down") ?></summary>
    <div class="stack">
      <div class="field" data-field>
        <label class="choice">
          <input type="checkbox"<?cs call:field_attributes(form.inherit_files) ?> value="yes"<?cs if:?form.inherit_files.value ?> checked<?cs /if ?>>
          <span>Inherit the files of a removed member who had this login<small>For somebody who returns. Otherwise
            they get a new uid and an empty home.</small></span>
        </label>
      <?cs call:field_close(form.inherit_files, "") ?>
      <?cs call:text_field(form.uid, "Uid", "", "The number that owns it, as ls -ln shows. Drover changes nothing in the folder.") ?>
      <?cs call:text_field(form.home, "Home", "", "If it is not home/LOGIN on the volume.") ?>
    </div>
  </details>
  <?cs call:form_dialog_close("Create Member", "primary") ?>
<?cs /if ?>

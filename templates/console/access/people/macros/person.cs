<?cs def:person_state(state_name) ?>
  <?cs if:state_name == "active" ?><span class="pill green"><?cs call:icon("circle-check") ?>Active</span>
  <?cs elif:state_name == "invited" ?><span class="pill blue"><?cs call:icon("clock") ?>Invited</span>
  <?cs else ?><span class="pill grey"><?cs call:icon("ban") ?>Disabled</span><?cs /if ?>
<?cs /def ?>

<?cs def:person_cell(who) ?>
  <th scope="row"><?cs var:who.name ?><?cs if:?who.is_operator ?> <span class="tag">operator<?cs
    if:?who.is_operator_by_group ?> by group<?cs /if ?></span><?cs /if ?></th>
<?cs /def ?>

<?cs # The items of the row's menu go between these two. ?>
<?cs def:person_menu_open(who) ?>
  <button type="button" class="button quiet square" popovertarget="menu-of-<?cs var:who.name ?>"
          aria-label="Actions for <?cs var:who.name ?>"><?cs call:icon("ellipsis-vertical") ?></button>
  <div class="menu" id="menu-of-<?cs var:who.name ?>" popover>
<?cs /def ?>
<?cs def:person_menu_close() ?></div><?cs /def ?>

<?cs def:new_name_field(name_field) ?>
  <?cs call:text_field(name_field, "User Name", "User name is required",
                       "What they sign in with: up to 50 lowercase letters, digits and hyphens.") ?>
<?cs /def ?>

<?cs def:role_field(roles_field) ?>
  <?cs call:choices_open(roles_field, "Role", "Please select a role") ?>
  <div class="choice-list">
    <?cs each:role = roles_field.choices ?>
      <label class="choice">
        <input type="radio"<?cs call:choice_attributes(roles_field, role) ?>>
        <span class="role-choice"><span class="role"><?cs var:role.value ?></span> <small><?cs var:role.meaning ?></small></span>
      </label>
    <?cs /each ?>
  </div>
  <?cs call:choices_close(roles_field, "") ?>
<?cs /def ?>

<?cs # A dialog that shows a secret for the only time. Done loads the page behind it afresh. ?>
<?cs def:secret_open(secret_title, secret_id, secret_text, secret_what) ?><?cs call:dialog_open(secret_title, "") ?>
  <div class="dialog-body">
    <?cs call:banner("amber", "triangle-alert", "Copy it now. It is not shown again.") ?>
    <?cs call:copy_row(secret_id, secret_text, secret_what) ?>
<?cs /def ?>
<?cs def:secret_close() ?>
  </div>
  <div class="dialog-footer"><a class="button primary" href="<?cs var:dialog.back_url ?>">Done</a></div>
<?cs call:dialog_close() ?><?cs /def ?>

<?cs include!"console/access/people/macros/ways_in.cs" ?>
<?cs include!"console/access/people/macros/person.cs" ?><?cs call:page_open("Settings") ?>
<?cs call:header_open("Project Settings", "Who is in this project, and what they may do. Operators are in every project.") ?>
  <?cs if:?add_url ?>
    <?cs call:dialog_button(add_url, "Add Existing Person", "plus", "") ?>
    <?cs call:dialog_button(invite_url, "Invite New Person", "user-plus", "primary") ?>
  <?cs /if ?>
<?cs call:header_close() ?>
<?cs call:ways_in_warnings() ?>
<div class="stack">
  <div class="card">
    <?cs if:?people ?>
      <?cs call:table_open("People in this project") ?>
      <?cs each:person = people ?>
        <tr>
          <?cs call:person_cell(person) ?>
          <td><span class="role"><?cs var:person.role ?></span><?cs if:?person.group_role ?>
            <span class="tag"><?cs if:person.group_role != person.role ?><?cs var:person.group_role ?> <?cs /if ?>by group</span><?cs /if ?></td>
          <td><?cs call:person_state(person.state) ?></td>
          <?cs if:?person.url ?>
            <td class="center">
              <?cs call:person_menu_open(person) ?>
              <a class="menu-item" href="<?cs var:person.url ?>/role" data-dialog><?cs call:icon("pencil") ?><span>Change Role</span></a>
              <?cs if:?person.may_renew ?>
                <a class="menu-item" href="<?cs var:person.url ?>/link" data-dialog><?cs
                  call:icon("link") ?><span>New Invitation Link</span></a>
              <?cs /if ?>
              <?cs if:?person.is_by_hand ?>
                <a class="menu-item destructive" href="<?cs var:person.url ?>/remove" data-dialog><?cs
                  call:icon("user-x") ?><span>Remove from Project</span></a>
              <?cs /if ?>
              <?cs call:person_menu_close() ?>
            </td>
          <?cs /if ?>
        </tr>
      <?cs /each ?>
      <?cs call:table_close() ?>
    <?cs else ?>
      <?cs call:empty_open("users", "Nobody has a role here yet") ?>
      <p>Only operators can see this project. Add or invite an admin to hand it over.</p>
      <?cs call:empty_close() ?>
    <?cs /if ?>
  </div>
  <?cs call:fold_open("Roles") ?>
  <dl class="facts">
    <?cs each:role = roles.choices ?><div><dt class="role"><?cs var:role.value ?></dt><dd><?cs var:role.meaning ?></dd></div><?cs /each ?>
  </dl>
  <?cs call:fold_close() ?>
</div>
<?cs call:page_close() ?>

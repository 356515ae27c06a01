<?cs include!"console/access/people/macros/ways_in.cs" ?>
<?cs include!"console/access/people/macros/person.cs" ?><?cs call:page_open("People") ?>
<?cs call:header_open("People", "Everybody who may sign in. Roles are given in each project's Settings.") ?>
  <?cs call:link_button("/single-sign-on", "Single Sign-On", "log-in", "") ?>
  <?cs call:dialog_button("/people/new", "Invite Person", "user-plus", "primary") ?>
<?cs call:header_close() ?>
<?cs call:ways_in_warnings() ?>
<div class="card">
  <div class="toolbar"><?cs call:table_search("Search people") ?></div>
  <div id="people" data-live>
  <?cs if:?people ?>
    <?cs call:table_open("People") ?>
    <?cs each:person = people ?>
      <tr id="person-<?cs var:person.name ?>">
        <?cs call:person_cell(person) ?>
        <td><?cs call:person_state(person.state) ?>
          <?cs if:?person.link_expires_at.iso ?><small>Link open until <?cs call:time(person.link_expires_at) ?></small>
          <?cs elif:?person.is_sso ?><small>Single sign-on</small>
          <?cs elif:person.state == "invited" ?><small>No link is open</small><?cs /if ?></td>
        <td class="secondary"><?cs call:chips(person.projects, "folder") ?></td>
        <td class="secondary"><?cs call:time(person.created_at) ?></td>
        <td class="center">
          <?cs call:person_menu_open(person) ?><?cs call:action_items(person.actions) ?><?cs call:person_menu_close() ?>
        </td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?><?cs call:table_pager("page-sizes") ?>
  <?cs else ?>
    <?cs call:empty_open("search", "Nobody matches") ?><p>The search looks at user names.</p><?cs call:empty_close() ?>
  <?cs /if ?>
  </div>
</div>
<?cs call:page_close() ?>

<?cs include!"console/clusters/macros/tab.cs" ?><?cs include!"console/access/people/macros/person.cs" ?>
<?cs include!"console/members/macros/member.cs" ?>
<?cs def:unavailable(button) ?>
  <button type="button" class="button" aria-disabled="true" aria-describedby="members-obstacle"><?cs
    call:icon(button.icon) ?><?cs var:button.label ?></button>
<?cs /def ?>
<?cs call:members_tab_open() ?>
<?cs if:?obstacle ?><div id="members-obstacle"><?cs call:banner("amber", "triangle-alert", obstacle) ?></div><?cs /if ?>
<div class="card members" id="members">
  <div class="toolbar">
    <?cs call:table_search("Search members") ?>
    <?cs if:?group_filter.clear_url ?>
      <a class="chip" href="<?cs var:group_filter.clear_url ?>" title="Remove this filter"><span>Group: <?cs
        var:group_filter.value ?></span><?cs call:icon("x") ?></a>
    <?cs /if ?>
    <?cs if:?create ?>
      <div class="buttons">
        <?cs if:?obstacle ?><?cs call:unavailable(import) ?><?cs call:unavailable(create) ?>
        <?cs else ?>
          <?cs call:link_button(import.url, import.label, import.icon, "") ?>
          <?cs call:dialog_button(create.url, create.label, create.icon, "primary") ?>
        <?cs /if ?>
      </div>
    <?cs /if ?>
  </div>
  <?cs if:?members ?>
    <?cs call:table_open("Members") ?>
    <?cs each:member = members ?>
      <tr id="member-<?cs var:member.name ?>">
        <th scope="row"><?cs var:member.name ?></th>
        <?cs call:state_cell(member) ?>
        <td class="secondary"><?cs call:chips(member.groups, "users") ?></td>
        <td class="secondary"><?cs call:member_access(member) ?></td>
        <td class="secondary long-text member-home"><code><?cs var:member.home ?></code></td>
        <td class="number secondary"><?cs var:member.uid ?></td>
        <?cs call:menu_cell(member) ?>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?><?cs call:table_pager("page-sizes") ?>
  <?cs elif:?table.search.clear_url ?>
    <?cs call:empty_open("search", "No member matches") ?>
    <p>The search looks at login names, groups, mail addresses and console users.</p>
    <?cs call:empty_close() ?>
  <?cs elif:?group_filter.clear_url ?>
    <?cs call:empty_open("users", "Nobody is in this group") ?><p>Edit a member to put them in it.</p><?cs call:empty_close() ?>
  <?cs else ?>
    <?cs call:empty_open("users", "No members yet") ?>
    <p>Each member logs in with their own keys, has a private home on shared storage, and runs jobs as themselves.</p>
    <?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs call:tab_close() ?>

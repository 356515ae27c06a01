<?cs include!"console/clusters/macros/tab.cs" ?><?cs include!"console/access/people/macros/person.cs" ?>
<?cs include!"console/members/macros/member.cs" ?>
<?cs def:group_value(setting) ?><?cs var:setting.text ?><?cs if:?setting.by_hand ?><small>set by hand</small><?cs /if ?><?cs /def ?>
<?cs call:members_tab_open() ?>
<div class="card members" id="groups">
  <div class="toolbar">
    <p class="muted">Each is a Unix group and a Slurm account. Its caps hold for all its jobs together.</p>
    <?cs if:?create_url ?><div class="buttons"><?cs call:dialog_button(create_url, "Create Group", "plus", "primary") ?></div><?cs /if ?>
  </div>
  <?cs if:?groups ?>
    <?cs call:table_open("Groups") ?>
    <?cs each:group = groups ?>
      <tr id="group-<?cs var:group.name ?>">
        <th scope="row"><?cs var:group.name ?><small>gid <?cs var:group.gid ?></small></th>
        <?cs call:state_cell(group) ?>
        <td class="number secondary"><a href="<?cs var:group.members_url ?>"><?cs var:group.members ?></a></td>
        <td class="number secondary"><?cs call:group_value(group.fair_share) ?></td>
        <td class="number secondary"><?cs call:group_value(group.gpu_cap) ?></td>
        <td class="number secondary"><?cs call:group_value(group.job_cap) ?></td>
        <td class="secondary"><?cs call:group_value(group.time_limit) ?></td>
        <td class="secondary"><?cs call:chips(group.partitions, "layers") ?></td>
        <?cs call:menu_cell(group) ?>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  <?cs else ?>
    <?cs call:empty_open("users", "No groups yet") ?>
    <p>Members who are in no group have no limits.</p>
    <?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs call:tab_close() ?>

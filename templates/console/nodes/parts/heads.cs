<?cs # The controller and the login node. It takes what `present_heads` has set. ?>
<section class="card node-table" id="heads" aria-labelledby="heads-title">
  <div class="card-title node-map-title">
    <h2 id="heads-title">Controller and login node</h2>
    <span class="muted"><?cs if:?state_copy.age ?>Slurm's state is copied as of <?cs call:age(state_copy.age) ?> ago<?cs
      else ?>No copy of Slurm's state yet<?cs /if ?></span>
  </div>
  <?cs if:?state_copy.is_stale || ?state_copy.fault ?>
    <div class="card-body">
      <?cs call:banner_open("amber", "triangle-alert") ?>
      <p>The copy is not up to date, so a lost controller would come back without the latest changes. <?cs var:state_copy.fault ?></p>
      <?cs call:banner_close() ?>
    </div>
  <?cs /if ?>
  <section class="table-scroll" aria-label="Their health and load" tabindex="0"><table>
    <thead><tr>
      <th scope="col">Node</th><th scope="col">Health</th><th scope="col" class="secondary">Address</th>
      <th scope="col" class="secondary">CPU</th><th scope="col" class="number secondary">Memory</th>
      <th scope="col" class="number secondary">Disk</th><?cs if:?heads_have_actions ?><th scope="col" class="center">Actions</th><?cs /if ?>
    </tr></thead>
    <tbody><?cs each:head = heads ?>
      <tr id="node-<?cs var:head.name ?>">
        <th scope="row"><?cs var:head.name ?><?cs if:?head.is_both ?><small class="node-note">Also the login node</small><?cs /if ?></th>
        <td><?cs call:node_health(head) ?></td>
        <td class="secondary"><?cs call:or_dash(head.address) ?></td>
        <td class="secondary"><?cs call:usage_bar(head.cpu) ?></td>
        <td class="number secondary"><?cs call:or_dash(head.memory) ?></td>
        <td class="number secondary"><?cs call:or_dash(head.disk) ?></td>
        <?cs if:?heads_have_actions ?>
          <td class="center"><div class="row-buttons"><?cs each:item = head.actions ?><?cs call:action_button(item) ?><?cs /each ?></div></td>
        <?cs /if ?>
      </tr>
    <?cs /each ?></tbody>
  </table></section>
</section>

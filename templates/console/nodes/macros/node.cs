<?cs def:usage_bar(percent) ?><?cs
  if:?percent ?><span class="usage"><progress max="100" value="<?cs var:percent ?>" aria-hidden="true"></progress><?cs var:percent ?>%</span><?cs
  else ?><?cs call:no_data() ?><?cs /if ?><?cs
/def ?>

<?cs def:gpu_cells(figures) ?>
  <td class="secondary"><?cs call:usage_bar(figures.utilisation) ?><?cs if:?figures.measured ?><small class="node-note"><?cs var:figures.measured ?></small><?cs /if ?></td>
  <td class="number secondary"><?cs call:or_dash(figures.memory) ?></td>
  <td class="number secondary"><?cs call:or_dash(figures.temperature) ?></td>
  <td class="number secondary"><?cs call:or_dash(figures.power) ?></td>
<?cs /def ?>

<?cs def:job_links(jobs) ?><?cs
  each:holder = jobs ?><a href="<?cs var:holder.url ?>"><?cs var:holder.id ?></a> <?cs var:holder.user ?> <?cs /each ?><?cs
  if:!?jobs ?><?cs call:no_data() ?><?cs /if ?><?cs
/def ?>

<?cs def:slice_table(owner, second_column) ?>
  <table>
    <thead><tr>
      <th scope="col">Slice</th><th scope="col"><?cs var:second_column ?></th><th scope="col">GPU</th>
      <th scope="col" class="secondary">Engine activity</th><th scope="col" class="number secondary">Memory</th>
    </tr></thead>
    <tbody><?cs each:slice = owner.slices ?>
      <tr>
        <th scope="row" title="<?cs var:slice.uuid ?>"><?cs var:slice.profile ?><?cs if:?slice.is_unknown_to_slurm ?><small class="node-note">Not known to Slurm</small><?cs /if ?></th>
        <td><?cs if:second_column == "Job" ?><?cs call:job_links(slice.jobs) ?><?cs else ?><?cs var:slice.node ?><?cs /if ?></td>
        <td><?cs var:slice.gpu ?>, instance <?cs var:slice.instance ?></td>
        <td class="secondary"><?cs call:usage_bar(slice.activity) ?></td>
        <td class="number secondary"><?cs call:or_dash(slice.memory) ?></td>
      </tr>
    <?cs /each ?></tbody>
  </table>
<?cs /def ?>

<?cs def:activity_hint(owner) ?><?cs
  if:?owner.lacks_activity ?><p class="hint">A slice has no utilisation figure. Its engine activity needs dcgm-exporter on the node.</p><?cs /if ?><?cs
/def ?>

<?cs def:node_state(shown) ?>
  <?cs var:shown.state ?><?cs if:?shown.flags ?>, <?cs var:shown.flags ?><?cs /if ?>
  <?cs if:?shown.reservation ?><small class="node-note"><?cs var:shown.reservation ?></small><?cs /if ?>
  <?cs if:?shown.reason ?><small class="node-note"><?cs var:shown.reason ?></small><?cs /if ?>
<?cs /def ?>

<?cs def:node_health(shown) ?>
  <?cs call:pill(shown.health) ?><?cs if:?shown.problem ?><small class="node-note"><?cs var:shown.problem ?></small><?cs /if ?>
<?cs /def ?>

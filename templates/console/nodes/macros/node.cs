<?cs def:usage_bar(percent) ?><?cs
  if:?percent ?><span class="usage"><progress max="100" value="<?cs var:percent ?>" aria-hidden="true"></progress><?cs var:percent ?>%</span><?cs
  else ?><?cs call:no_data() ?><?cs /if ?><?cs
/def ?>

<?cs def:gpu_cells(figures) ?>
  <td class="secondary"><?cs call:usage_bar(figures.utilisation) ?></td>
  <td class="number secondary"><?cs call:or_dash(figures.memory) ?></td>
  <td class="number secondary"><?cs call:or_dash(figures.temperature) ?></td>
  <td class="number secondary"><?cs call:or_dash(figures.power) ?></td>
<?cs /def ?>

<?cs def:node_state(shown) ?>
  <?cs var:shown.state ?><?cs if:?shown.flags ?>, <?cs var:shown.flags ?><?cs /if ?>
  <?cs if:?shown.reservation ?><small class="node-note"><?cs var:shown.reservation ?></small><?cs /if ?>
  <?cs if:?shown.reason ?><small class="node-note"><?cs var:shown.reason ?></small><?cs /if ?>
<?cs /def ?>

<?cs def:node_health(shown) ?>
  <?cs call:pill(shown.health) ?><?cs if:?shown.problem ?><small class="node-note"><?cs var:shown.problem ?></small><?cs /if ?>
<?cs /def ?>

<?cs def:checks_open() ?><?cs call:tab_open() ?>
<div><?cs call:back_link(nodes_url, "All nodes") ?></div>
<section class="card" aria-labelledby="checks-title">
  <div class="card-title node-map-title">
    <h2 id="checks-title">Active checks <?cs if:?simulated ?><?cs call:simulated_tag() ?><?cs /if ?></h2>
    <div class="buttons">
      <?cs if:?schedule_url ?><?cs call:dialog_button(schedule_url, "Schedule: " + schedule, "clock", "quiet") ?>
      <?cs else ?><span class="muted">Schedule: <?cs var:schedule ?></span><?cs /if ?>
      <?cs if:?run_url ?><?cs call:dialog_button(run_url, "Run Checks", "list-checks", "primary") ?><?cs /if ?>
    </div>
  </div>
  <div class="toolbar">
    <nav class="chips node-filters" aria-label="Views">
      <a class="chip" href="<?cs var:latest_url ?>"<?cs if:!?is_history ?> aria-current="page"<?cs /if ?>>Latest</a>
      <a class="chip" href="<?cs var:history_url ?>"<?cs if:?is_history ?> aria-current="page"<?cs /if ?>>History</a>
    </nav>
    <?cs if:?filters ?><nav class="chips node-filters" aria-label="Filters"><?cs call:filter_chips(filters) ?></nav><?cs /if ?>
  </div>
<?cs /def ?>

<?cs def:checks_close() ?>
</section>
<?cs if:?simulated ?><p class="hint">The GPUs and the fabric are simulated. Stand-ins make these results up, and nothing was measured.</p><?cs /if ?>
<?cs call:tab_close() ?>
<?cs /def ?>

<?cs def:check_verdict(checked) ?>
  <?cs call:pill(checked.verdict) ?> <?cs var:checked.bandwidth ?>
  <?cs if:?checked.detail ?><small class="node-note"><?cs var:checked.detail ?>. <?cs var:checked.consequence ?></small>
  <?cs elif:?checked.against ?><small class="node-note"><?cs var:checked.against ?></small><?cs /if ?>
<?cs /def ?>

<?cs def:check_levels(levels) ?>
  <?cs call:choices_open(levels, "Level", "") ?>
  <div class="choice-list">
    <?cs each:level = levels.choices ?>
      <label class="choice"><input type="radio"<?cs call:choice_attributes(levels, level) ?>>
        <span><strong>Level <?cs var:level.value ?></strong> <small><?cs var:level.about ?></small></span></label>
    <?cs /each ?>
  </div>
  <?cs call:choices_close(levels, "") ?>
<?cs /def ?>

<?cs def:card_switch(switch, switch_label) ?>
  <label class="check"><input type="checkbox" name="<?cs var:switch.name ?>" value="yes"<?cs
    if:?switch.value ?> checked<?cs /if ?>><?cs var:switch_label ?></label>
<?cs /def ?>

<?cs def:card_checks(checks) ?>
  <div class="check-grid">
    <?cs each:offer = checks.choices ?>
      <label class="check"><input type="checkbox"<?cs call:choice_attributes(checks, offer) ?>><?cs var:offer.value ?></label>
    <?cs /each ?>
  </div>
<?cs /def ?>

<?cs def:card_time(limit, limit_label, limit_blank) ?>
  <?cs call:field_open(limit, limit_label, "") ?>
  <input type="text"<?cs call:field_attributes(limit) ?> value="<?cs var:limit.value ?>" placeholder="<?cs var:limit_blank ?>"
         autocomplete="off" spellcheck="false" data-words-from="<?cs var:card.words_url ?>">
  <?cs call:field_close(limit, limit.words) ?>
<?cs /def ?>

<?cs def:partition_card(card, is_new) ?>
  <div class="partition-card stack"<?cs if:is_new ?> data-added<?cs /if ?>>
    <input type="hidden" name="card" value="yes">
    <div class="partition-card-head">
      <h3><?cs if:is_new ?>NEW PARTITION<?cs else ?>PARTITION<?cs /if ?></h3>
      <label class="check"><input type="checkbox" role="switch" name="<?cs var:card.enabled.name ?>" value="yes"<?cs
        if:?card.enabled.value ?> checked<?cs /if ?>>Enabled</label>
      <?cs if:is_new ?>
        <button type="submit" class="button quiet square" name="intent" value="remove-<?cs var:card.number ?>" formnovalidate
                aria-label="Remove this partition" title="Remove"><?cs call:icon("trash-2") ?></button>
      <?cs /if ?>
    </div>
    <?cs if:?card.changed ?>
      <?cs call:banner("amber", "triangle-alert", "Changed by hand: " + card.changed + ". This form has the saved values, and Cluster Overview has Slurm's.") ?>
    <?cs /if ?>
    <div class="partition-fields">
      <?cs call:text_field(card.name, "Name", "", "Letters, digits, dots, hyphens and underscores.") ?>
      <?cs call:field_open(card.state, "State", "") ?>
      <select<?cs call:field_attributes(card.state) ?>>
        <?cs each:offer = card.state.choices ?><option<?cs if:?offer.chosen ?> selected<?cs /if ?>><?cs var:offer.value ?></option><?cs /each ?>
      </select>
      <?cs call:field_close(card.state, "DOWN starts no job, DRAIN accepts none, INACTIVE does neither.") ?>
      <?cs call:card_time(card.max_time, "Max time", "UNLIMITED") ?>
      <?cs call:card_time(card.default_time, "Default time", "The max time") ?>
    </div>
    <fieldset class="field partition-nodes" aria-describedby="<?cs var:card.nodes.id ?>-error <?cs var:card.nodes.id ?>-hint" data-field>
      <legend>Nodes in this partition <output class="tag"><?cs var:card.node_count ?></output></legend>
      <?cs call:card_switch(card.all_nodes, "All workers, also those added later") ?>
      <?cs call:card_checks(card.nodes) ?>
    <?cs call:choices_close(card.nodes, "Every worker stays in the managed partition main too.") ?>
    <?cs call:code_field(card.options, "Extra partition options", "", "One Key=Value a line, such as PriorityTier=10.") ?>
    <?cs call:choices_open(card.groups, "Who may use it", "") ?>
    <?cs if:?card.groups.choices ?>
      <?cs call:card_checks(card.groups) ?>
      <?cs call:choices_close(card.groups, "Only root and the ticked groups; with none ticked, everybody.") ?>
    <?cs else ?><?cs call:choices_close(card.groups, "Everybody. To restrict it, first add a group under Login User Management.") ?><?cs /if ?>
    <div class="field">
      <?cs call:card_switch(card.default, "Make this the default partition") ?>
    <?cs call:field_close(card.default, "") ?>
  </div>
<?cs /def ?>

<?cs # A part of the project's Alerts page goes between these two. ?>
<?cs def:alerts_open() ?><?cs call:page_open("Alerts") ?>
<?cs call:header_open("Alerts", "Rules watch the clusters that they are attached to, and tell their channels.") ?>
  <?cs if:?may_change ?>
    <?cs call:dialog_button(create_channel_url, "Create Channel", "send", "") ?>
    <?cs call:dialog_button(create_rule_url, "Create Rule", "plus", "primary") ?>
  <?cs /if ?>
<?cs call:header_close() ?>
<?cs call:tab_row(tabs, "Alerts") ?>
<div class="stack" id="alerts" data-live data-poll="<?cs if:?changing ?>2000<?cs else ?>10000<?cs /if ?>">
<?cs /def ?>
<?cs def:alerts_close() ?></div><?cs call:page_close() ?><?cs /def ?>

<?cs def:row_action(action_url, action_verb, action_object, action_icon) ?>
  <a class="button quiet square" href="<?cs var:action_url ?>" title="<?cs var:action_verb ?>"
     aria-label="<?cs var:action_verb ?> <?cs var:action_object ?>" data-dialog><?cs call:icon(action_icon) ?></a>
<?cs /def ?>

<?cs def:rule_cells(shown_rule) ?>
  <th scope="row" class="long-text"><?cs var:shown_rule.name ?><small><?cs var:shown_rule.condition ?></small></th>
  <td><?cs if:?shown_rule.channels ?><?cs call:chips(shown_rule.channels, "send") ?><?cs
    else ?><span class="muted">None: shown only here</span><?cs /if ?></td>
<?cs /def ?>

<?cs def:alert_table(alert_rows, alert_label) ?>
  <section class="table-scroll" aria-label="<?cs var:alert_label ?>" tabindex="0"><table>
    <thead><tr>
      <th scope="col">Alert</th><th scope="col">State</th><th scope="col" class="secondary">Fired</th>
      <?cs if:?alert_rows.0.silence_url ?><th scope="col" class="center">Actions</th><?cs /if ?>
    </tr></thead>
    <tbody>
      <?cs each:alert = alert_rows ?>
        <tr id="alert-<?cs var:alert.id ?>">
          <th scope="row" class="long-text"><?cs var:alert.rule ?>: <?cs var:alert.subject ?><?cs
            if:?alert.cluster ?> in <?cs var:alert.cluster ?><?cs /if ?>
            <?cs if:?alert.simulated ?><?cs call:simulated_tag() ?><?cs /if ?><small><?cs var:alert.summary ?></small><?cs
            if:?alert.incident_url ?><small class="node-note"><a href="<?cs var:alert.incident_url ?>">View incident</a></small><?cs /if ?></th>
          <td class="alert-state">
            <?cs if:?alert.outcome ?>
              <?cs if:alert.outcome == "Resolved" ?><span class="pill green"><?cs call:icon("circle-check") ?>Resolved</span>
              <?cs else ?><span class="pill grey"><?cs call:icon("ban") ?><?cs var:alert.outcome ?></span><?cs /if ?>
              <small><?cs call:time(alert.ended_at) ?></small>
            <?cs elif:?alert.silenced_until.iso ?>
              <span class="pill amber"><?cs call:icon("bell-off") ?>Silenced</span>
              <small>until <?cs call:time(alert.silenced_until) ?></small>
            <?cs else ?><span class="pill red"><?cs call:icon("bell-ring") ?>Firing</span><?cs /if ?>
          </td>
          <td class="secondary"><?cs call:time(alert.fired_at) ?></td>
          <?cs if:?alert.silence_url ?>
            <td class="center"><?cs call:row_action(alert.silence_url, "Silence", alert.rule + ": " + alert.subject, "bell-off") ?></td>
          <?cs /if ?>
        </tr>
      <?cs /each ?>
    </tbody>
  </table></section>
<?cs /def ?>

<?cs def:silence_table() ?>
  <section class="table-scroll" aria-label="Silences in force" tabindex="0"><table>
    <thead><tr>
      <th scope="col">Silence</th><th scope="col">Until</th><th scope="col" class="secondary">By</th>
      <?cs if:?silences.0.lift_url ?><th scope="col" class="center">Actions</th><?cs /if ?>
    </tr></thead>
    <tbody>
      <?cs each:silence = silences ?>
        <tr id="silence-<?cs var:silence.id ?>">
          <th scope="row" class="long-text"><?cs var:silence.title ?><small><?cs if:?silence.firing ?>It covers <?cs var:silence.firing ?>.<?cs
            else ?>Nothing fires now, but a new alert would not be sent.<?cs /if ?></small></th>
          <td><?cs call:time(silence.until) ?></td>
          <td class="secondary"><?cs call:or_dash(silence.created_by) ?></td>
          <?cs if:?silence.lift_url ?>
            <td class="center"><a class="button" href="<?cs var:silence.lift_url ?>" aria-label="Lift <?cs var:silence.title ?>" data-dialog>Lift</a></td>
          <?cs /if ?>
        </tr>
      <?cs /each ?>
    </tbody>
  </table></section>
<?cs /def ?>

<?cs def:silence_card() ?><?cs if:?silences ?>
  <div class="card" id="silences">
    <div class="card-title"><h2>Silences</h2></div>
    <?cs call:silence_table() ?>
    <?cs if:?more_silences_url ?><p class="card-body"><a href="<?cs var:more_silences_url ?>">The project's page lists the rest.</a></p><?cs /if ?>
  </div>
<?cs /if ?><?cs /def ?>

<?cs def:named_boxes(named) ?>
  <div class="choice-list">
    <?cs each:box = named.choices ?>
      <label class="choice">
        <input type="checkbox"<?cs call:choice_attributes(named, box) ?>>
        <span><strong><?cs var:box.value ?></strong> <small><?cs var:box.label ?></small></span>
      </label>
    <?cs /each ?>
  </div>
<?cs /def ?>

<?cs def:option_box(option_field, option_text) ?>
  <label class="choice">
    <input type="checkbox" name="<?cs var:option_field.name ?>" value="yes"<?cs if:?option_field.value ?> checked<?cs /if ?>>
    <span><?cs var:option_text ?></span>
  </label>
<?cs /def ?>

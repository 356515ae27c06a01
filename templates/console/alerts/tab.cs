<?cs include!"console/clusters/macros/tab.cs" ?><?cs include!"console/alerts/macros/alerts.cs" ?>
<?cs call:tab_open() ?>
<div class="card">
  <div class="card-title"><h2>Firing</h2></div>
  <?cs if:?firing ?><?cs call:alert_table(firing, "Firing alerts") ?>
  <?cs else ?><p class="card-body muted"><?cs if:?rules ?>No alert is firing.<?cs else ?>Nothing is watched yet.<?cs /if ?></p><?cs /if ?>
  <?cs if:?more_url ?><p class="card-body"><a href="<?cs var:more_url ?>">The project's page lists the rest.</a></p><?cs /if ?>
</div>
<?cs call:silence_card() ?>
<div class="card">
  <div class="card-title alert-title">
    <h2>Attached Alerts</h2>
    <div class="buttons">
      <?cs call:link_button(rules_url, "Project's Rules", "bell", "") ?>
      <?cs if:?attach_url ?><?cs call:dialog_button(attach_url, "Select Alerts", "plus", "primary") ?><?cs /if ?>
    </div>
  </div>
  <?cs if:?rules ?>
    <?cs call:table_open("Attached alerts") ?>
    <?cs each:rule = rules ?>
      <tr id="rule-<?cs var:rule.name ?>">
        <?cs call:rule_cells(rule) ?>
        <?cs if:?attach_url ?><td class="center"><?cs call:row_action(rule.detach_url, "Detach", rule.name, "x") ?></td><?cs /if ?>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  <?cs else ?>
    <?cs call:empty_open("bell", "No alerts attached") ?><p>Nobody is told when something breaks here.</p><?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<div class="card">
  <div class="card-title"><h2>History</h2></div>
  <?cs if:?history ?><?cs call:alert_table(history, "Ended alerts") ?><?cs call:table_pager("history-pager") ?>
  <?cs else ?><p class="card-body muted">No alert has ended yet.</p><?cs /if ?>
</div>
<?cs call:tab_close() ?>

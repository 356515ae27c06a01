<?cs include!"console/alerts/macros/alerts.cs" ?>
<?cs call:alerts_open() ?>
<div class="card">
  <?cs if:?alerts ?>
    <?cs call:alert_table(alerts, "List of alerts") ?><?cs call:table_pager("alerts-pager") ?>
  <?cs elif:?firing ?>
    <?cs call:empty_open("bell", "No alert is firing") ?>
    <p>A rule watches only the clusters that it is attached to. Attach rules on a cluster's Alerts tab.</p>
    <?cs call:empty_close() ?>
  <?cs else ?>
    <?cs call:empty_open("history", "No alert has ended yet") ?><p>Those that end are kept for 90 days.</p><?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs call:silence_card() ?>
<?cs call:alerts_close() ?>

<?cs include!"console/alerts/macros/alerts.cs" ?>
<?cs call:alerts_open() ?>
<div class="card">
  <?cs if:?silences ?>
    <?cs call:silence_table() ?><?cs call:table_pager("silences-pager") ?>
  <?cs else ?>
    <?cs call:empty_open("bell-off", "Nothing is silenced") ?><p>Silence a firing alert to hold back its messages for a time.</p><?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs call:alerts_close() ?>

<li class="lost"><?cs call:icon("triangle-alert") ?>Any running jobs end at once, and queued jobs never start.</li>
<li class="lost"><?cs call:icon("triangle-alert") ?>The machines are released. Files outside the volumes are lost.</li>
<?cs if:?billing.term ?>
  <li class="lost"><?cs call:icon("triangle-alert") ?><span>Its <?cs var:billing.term ?> runs until
    <?cs call:time(billing.ends_at) ?>. Ending it early refunds nothing of the <?cs var:billing.prepaid ?> charged.</span></li>
<?cs elif:?billing.private_cluster ?>
  <li><?cs call:icon("circle-check") ?>Its nodes return to <?cs var:billing.private_cluster ?>, which is still billed.</li>
<?cs elif:?billing.hourly ?>
  <li><?cs call:icon("circle-check") ?>Its charges stop now.</li>
<?cs /if ?>

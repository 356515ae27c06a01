<section class="card" id="overview-faults">
  <h2 class="card-title"><a href="<?cs var:faults.url ?>">Incidents</a> <small>in the last <?cs var:faults.days ?> days</small> <?cs
    if:?simulated ?><?cs call:simulated_tag() ?><?cs /if ?></h2>
  <dl class="card-body overview-figures">
    <?cs call:overview_figure("In all", faults.incidents) ?>
    <?cs call:overview_figure("Open", faults.open) ?>
    <?cs if:?faults.percent ?>
      <?cs call:overview_figure("GPU-hours lost", faults.hours) ?>
      <?cs call:overview_figure("GPU time lost", faults.percent) ?>
    <?cs /if ?>
  </dl>
</section>

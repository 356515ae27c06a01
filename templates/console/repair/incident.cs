<?cs include!"console/clusters/macros/tab.cs" ?>
<?cs call:tab_open() ?>
<div class="job-header" id="incident-header"<?cs if:?incident.is_open ?> data-poll="2000"<?cs /if ?>>
  <div class="title-row">
    <?cs call:back_link(incidents_url, "Incidents") ?>
    <h2>Incident <?cs var:incident.id ?></h2>
    <span id="incident-state"><?cs call:pill(incident.state) ?></span>
  </div>
  <div class="buttons"><?cs call:approve_button(incident) ?></div>
</div>
<?cs if:?incident.note && ?incident.is_open ?><?cs call:banner(incident.state.tone, incident.state.icon, incident.note) ?><?cs /if ?>
<section class="card" id="incident-facts">
  <h2 class="card-title">What happened</h2>
  <dl class="card-body facts" data-seconds>
    <div class="whole-row"><dt>Cause</dt><dd class="verbatim"><?cs var:incident.cause ?></dd></div>
    <div><dt>Worker</dt><dd><?cs if:?incident.node_url ?><a href="<?cs var:incident.node_url ?>" data-dialog><?cs var:incident.node ?></a><?cs
      else ?><?cs var:incident.node ?><?cs /if ?></dd></div>
    <div><dt>Began</dt><dd><?cs call:time(incident.began_at) ?></dd></div>
    <div><dt>Resolved</dt><dd><?cs if:?incident.is_open ?>Not yet<?cs else ?><?cs call:time(incident.resolved_at) ?><?cs /if ?><?cs
      if:?incident.lasted ?><small>after <?cs var:incident.lasted ?></small><?cs /if ?></dd></div>
    <?cs if:?incident.lost ?>
      <div><dt>GPU-hours lost<?cs if:?incident.is_open ?> so far<?cs /if ?></dt>
        <dd><?cs var:incident.lost ?> <?cs if:?incident.simulated ?><?cs call:simulated_tag() ?><?cs /if ?>
          <small>Without work since the last checkpoint. <a href="/docs/incidents#lost-gpu-time">How it is counted</a></small></dd></div>
    <?cs /if ?>
  </dl>
</section>
<section class="card incident-table" id="incident-jobs">
  <h2 class="card-title">Jobs hit</h2>
  <?cs if:?incident.jobs ?>
    <div class="table-scroll" role="region" aria-label="Jobs hit" tabindex="0"><table data-seconds>
      <thead><tr>
        <th scope="col">Job</th><th scope="col">What became of it</th><th scope="col" class="number secondary">GPUs</th>
        <th scope="col" class="secondary">Stopped</th><th scope="col" class="secondary">Started again</th>
      </tr></thead>
      <tbody><?cs each:hit = incident.jobs ?>
        <tr>
          <th scope="row"><?cs call:hit_job_link(hit) ?><small><?cs var:hit.name ?>, of <?cs var:hit.user ?></small></th>
          <td><?cs call:hit_job_fate(hit) ?></td>
          <td class="number secondary"><?cs var:hit.gpus ?></td>
          <td class="secondary"><?cs call:time(hit.stopped_at) ?></td>
          <td class="secondary"><?cs call:time(hit.restarted_at) ?></td>
        </tr>
      <?cs /each ?></tbody>
    </table></div>
  <?cs else ?><p class="card-body muted">No job is known to have been hit.</p><?cs /if ?>
</section>
<section class="card" id="incident-steps">
  <h2 class="card-title">Steps</h2>
  <?cs if:?steps ?>
    <ol class="card-body incident-steps" data-seconds>
      <?cs each:step = steps ?>
        <li><span class="muted"><?cs call:time(step.at) ?></span>
          <span><?cs var:step.text ?><?cs if:?step.url ?> <a href="<?cs var:step.url ?>" data-dialog>View operation</a><?cs /if ?></span>
          <?cs if:?step.after ?><small>+<?cs var:step.after ?></small><?cs /if ?></li>
      <?cs /each ?>
    </ol>
  <?cs else ?><p class="card-body muted">Nothing has been done.</p><?cs /if ?>
</section>
<section class="card" id="incident-evidence">
  <h2 class="card-title">Evidence <?cs if:?incident.evidence_is_simulated ?><?cs call:simulated_tag() ?><?cs /if ?></h2>
  <?cs if:?incident.withheld ?><p class="card-body muted">Only admins see what the node printed.</p>
  <?cs elif:?incident.evidence ?><pre class="card-body incident-evidence" tabindex="0"><samp><?cs var:incident.evidence ?></samp></pre>
  <?cs else ?><p class="card-body muted">There is none beyond the cause.</p><?cs /if ?>
</section>
<?cs call:tab_close() ?>

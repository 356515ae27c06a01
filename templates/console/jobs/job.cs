<?cs include!"console/nodes/macros/node.cs" ?><?cs include!"console/clusters/macros/tab.cs" ?>
<?cs def:verbatim_fact(verbatim_label, verbatim_value) ?><?cs if:?verbatim_value ?>
  <div class="whole-row"><dt><?cs var:verbatim_label ?></dt><dd class="verbatim mono"><?cs var:verbatim_value ?></dd></div>
<?cs /if ?><?cs /def ?>
<?cs call:tab_open() ?>
<div class="job-header" id="job-header">
  <div class="title-row">
    <?cs call:back_link(jobs_url, "Jobs") ?>
    <h2>Job <?cs var:job.id ?></h2>
    <span id="job-state"><?cs call:pill(job.state) ?></span>
  </div>
  <div class="buttons">
    <?cs each:job_action = job_actions ?>
      <?cs if:?job_action.obstacle ?>
        <button type="button" class="button" title="<?cs var:job_action.obstacle ?>" disabled><?cs
          call:icon(job_action.icon) ?><?cs var:job_action.label ?></button>
      <?cs else ?><?cs call:dialog_button(job_action.url, job_action.label, job_action.icon, "") ?><?cs /if ?>
    <?cs /each ?>
  </div>
</div>
<?cs if:?job.silence ?>
  <?cs call:banner_open("amber", "triangle-alert") ?>
    <p><strong><?cs var:job.silence ?>.</strong> Slurm still lists this job, but its work there may have stopped.</p>
  <?cs call:banner_close() ?>
<?cs /if ?>
<?cs if:?job.why ?>
  <?cs call:banner_open(job.why_tone, "clock") ?>
    <p><?cs var:job.why ?></p>
    <?cs if:?job.reason ?><p class="muted">In Slurm's words: <code><?cs var:job.reason ?></code></p><?cs /if ?>
  <?cs call:banner_close() ?>
<?cs /if ?>
<?cs if:?use.idle_since.iso ?>
  <?cs call:banner_open("amber", "triangle-alert") ?>
    <p><strong>GPUs idle.</strong> None of this job's GPUs has been busy since <?cs call:time(use.idle_since) ?>.</p>
  <?cs call:banner_close() ?>
<?cs /if ?>
<?cs include!"console/repair/parts/of_job.cs" ?>
<section class="card" id="job-timeline">
  <h2 class="card-title">Timeline</h2>
  <ol class="card-body timeline" data-seconds>
    <?cs each:event = events ?>
      <li<?cs if:?event.ahead ?> class="ahead"<?cs /if ?>><strong><?cs var:event.label ?></strong>
        <?cs call:time(event.at) ?><?cs if:?event.detail ?> <span class="muted"><?cs var:event.detail ?></span><?cs /if ?></li>
    <?cs /each ?>
  </ol>
</section>
<section class="card" id="job-request">
  <h2 class="card-title">Request</h2>
  <dl class="card-body facts">
    <div><dt>Name</dt><dd class="verbatim"><?cs call:or_dash(job.name) ?></dd></div>
    <div><dt>User</dt><dd><a href="<?cs var:job.user_url ?>"><?cs var:job.user ?></a></dd></div>
    <?cs call:fact("Account", job.account) ?>
    <?cs call:fact("Partition", job.partition) ?>
    <?cs call:fact("QOS", job.qos) ?>
    <div><dt>GPUs</dt><dd><?cs var:job.gpus ?> <?cs if:?use.simulated ?><?cs call:simulated_tag() ?><?cs /if ?></dd></div>
    <?cs call:fact("CPUs", job.cpus) ?>
    <?cs call:fact("Memory", job.memory) ?>
    <div><dt>Nodes</dt><dd class="chips"><?cs if:?job.nodes ?><?cs each:node = job.nodes ?><?cs
      if:?node.url ?><a class="chip" href="<?cs var:node.url ?>" data-dialog><?cs var:node.name ?></a><?cs
      else ?><span class="chip"><?cs var:node.name ?></span><?cs /if ?> <?cs /each ?><?cs else ?><?cs var:job.node_count ?><?cs /if ?></dd></div>
    <?cs call:fact("Time limit", job.limit) ?>
    <?cs call:fact("Run time", job.elapsed) ?>
    <?cs call:fact("Exit reason", job.exit_reason) ?>
    <?cs call:verbatim_fact("Depends on", job.dependency) ?>
    <?cs call:verbatim_fact("Command", job.command) ?>
    <?cs call:verbatim_fact("Working folder", job.work_dir) ?>
    <?cs call:verbatim_fact("Comment", job.comment) ?>
  </dl>
</section>
<?cs if:?use.shown ?>
  <section class="card" id="job-gpus">
    <h2 class="card-title">GPU use <?cs if:?use.simulated ?><?cs call:simulated_tag() ?><?cs /if ?></h2>
    <dl class="card-body facts">
      <?cs call:fact("Utilisation now", use.now) ?>
      <?cs call:fact("Mean utilisation", use.mean) ?>
      <?cs call:fact("Most memory on one GPU", use.peak) ?>
    </dl>
  </section>
<?cs /if ?>
<?cs if:?use.slices ?>
  <section class="card" id="job-slices">
    <h2 class="card-title">MIG slices <?cs if:?use.simulated ?><?cs call:simulated_tag() ?><?cs /if ?></h2>
    <div class="table-scroll" role="region" aria-label="MIG slices" tabindex="0"><?cs call:slice_table(use, "Node") ?></div>
    <?cs if:?use.lacks_activity ?><div class="card-body"><?cs call:activity_hint(use) ?></div><?cs /if ?>
  </section>
<?cs /if ?>
<?cs include!"console/jobs/parts/output.cs" ?>
<?cs call:tab_close() ?>

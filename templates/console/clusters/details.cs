<?cs include!"console/clusters/macros/tab.cs" ?><?cs include!"console/containers/macros/runtimes.cs" ?><?cs call:tab_open() ?>

<?cs def:gap_note(noted) ?><?cs if:?noted ?>
  <?cs call:pill(noted.look) ?><?cs each:gap_line = noted.lines ?><small><?cs var:gap_line ?></small> <?cs /each ?>
<?cs /if ?><?cs /def ?>

<section class="card" id="partly-applied" aria-label="Partly applied"<?cs if:!?gaps_pill ?> hidden<?cs /if ?>>
  <?cs if:?gaps_pill ?>
    <h2 class="card-title">Not on Every Node Yet</h2>
    <ul class="card-body stack">
      <?cs each:gap = gaps ?><?cs if:!?gap.under_way ?>
        <li class="gap">
          <p><strong><?cs var:gap.title ?></strong> <?cs call:pill(gap.look) ?>
            <?cs each:gap_line = gap.lines ?><span><?cs var:gap_line ?></span> <?cs /each ?>
            <small class="muted"><?cs var:gap.advice ?></small></p>
          <div class="buttons"><?cs each:way = gap.ways ?><?cs call:dialog_button(way.url, way.label, way.icon, "") ?><?cs /each ?></div>
        </li>
      <?cs /if ?><?cs /each ?>
    </ul>
  <?cs /if ?>
</section>

<?cs call:fold_open("Cluster Details") ?>
<dl class="facts">
  <?cs call:fact("Cluster Name", cluster.name) ?>
  <div><dt>Status</dt><dd><?cs var:status.label ?> <small><?cs var:status.meaning ?></small></dd></div>
  <div><dt>Number of Nodes</dt><dd><?cs var:cluster.workers ?> <?cs call:gap_note(gaps["size"]) ?><small>Workers, besides the controller and login node</small></dd></div>
  <div>
    <dt>Image Version</dt>
    <dd>
      <?cs var:cluster.image ?>
      <?cs call:gap_note(gaps["image"]) ?>
      <small class="versions">
        <?cs each:found = cluster.found ?><span><?cs var:found.label ?> <?cs call:or_dash(found.version) ?></span> <?cs /each ?>
        <?cs if:?plan.simulated && ?cluster.has_driver ?><?cs call:simulated_tag() ?><?cs /if ?>
      </small>
      <?cs if:?cluster.other_slurm ?><small>With another release of Slurm: <?cs var:cluster.other_slurm ?></small><?cs /if ?>
      <?cs if:?cluster.past_support ?><small><?cs var:cluster.past_support ?></small><?cs /if ?>
    </dd>
  </div>
  <?cs if:?packages || ?packages_url ?>
    <div>
      <dt>Further Packages</dt>
      <dd>
        <?cs if:?packages ?><?cs var:packages ?><?cs else ?>None<?cs /if ?>
        <?cs if:?packages_url ?>· <a href="<?cs var:packages_url ?>" aria-label="Edit Further Packages" data-dialog>Edit</a><?cs /if ?>
        <?cs call:gap_note(gaps["packages"]) ?>
      </dd>
    </div>
  <?cs /if ?>
  <?cs if:?example ?>
    <div><dt>Example</dt><dd><code>sbatch <?cs var:example ?></code> <small>From a folder of your own on a volume</small></dd></div>
  <?cs /if ?>
  <div>
    <dt>Job Confinement</dt>
    <dd>
      <?cs if:?confined ?>By cgroups <small>Jobs are held to their CPUs, memory and GPUs</small>
      <?cs elif:?unconfined ?>None <small>A worker has no usable cgroups, so jobs are not held to their CPUs, memory and GPUs</small>
      <?cs else ?><?cs call:no_data() ?><?cs /if ?>
    </dd>
  </div>
  <div>
    <dt>MPI</dt>
    <dd>
      <?cs if:mpi == "srun" ?>With srun <small>Slurm's PMIx plugin works on every node</small>
      <?cs elif:mpi == "mpirun" ?>With mpirun <small>This Slurm has no working PMIx, so srun cannot start Open MPI's ranks. Call <code>mpirun</code> inside a job</small>
      <?cs elif:mpi == "on-request" ?>Not installed <small>For an MPI of your own, pass <code>--mpi=pmix</code> to srun</small>
      <?cs elif:mpi == "none" ?>Not installed <small>This Slurm has no working PMIx, so start an MPI of your own with its <code>mpirun</code></small>
      <?cs else ?><?cs call:no_data() ?><?cs /if ?>
    </dd>
  </div>
  <?cs if:?has_script || ?script_url ?>
    <div>
      <dt>Lifecycle Script</dt>
      <dd>
        <?cs if:?skips_script ?>Skipped<?cs elif:?has_script ?>Set<?cs else ?>None<?cs /if ?>
        <?cs if:?script_url ?>· <a href="<?cs var:script_url ?>" aria-label="Edit Lifecycle Script" data-dialog>Edit</a><?cs /if ?>
        <?cs call:gap_note(gaps["lifecycle-script"]) ?>
        <?cs if:?skips_script ?><small>It is kept, and runs on no node</small>
        <?cs elif:?has_script ?><small>Its output is under Activity</small><?cs /if ?>
      </dd>
    </div>
  <?cs /if ?>
  <?cs call:fact("Created By", cluster.created_by) ?>
  <div><dt>Created At</dt><dd><?cs call:time(cluster.created_at) ?></dd></div>
  <?cs if:?cluster.terminated_at ?><div><dt>Terminated At</dt><dd><?cs call:time(cluster.terminated_at) ?></dd></div><?cs /if ?>
</dl>
<?cs call:fold_close() ?>

<?cs call:fold_open("Plan Details") ?>
<dl class="facts">
  <div><dt>Plan Name</dt><dd><?cs var:plan.name ?> <small><?cs var:plan.title ?></small></dd></div>
  <div>
    <dt>CPU / Memory</dt>
    <dd><?cs var:plan.cpus ?> vCPUs / <?cs call:or_dash(plan.memory) ?> <small>Each worker</small></dd>
  </div>
  <div>
    <dt>GPUs</dt>
    <dd>
      <?cs if:?plan.gpus ?>
        <?cs var:plan.gpus ?> × <?cs var:plan.gpu_model ?> <?cs if:?plan.simulated ?><?cs call:simulated_tag() ?><?cs /if ?>
        <small>Each worker</small>
      <?cs else ?><?cs call:no_data() ?><?cs /if ?>
    </dd>
  </div>
  <div><dt>Plan Type</dt><dd><?cs var:billing.type ?><?cs if:?billing.term ?> <small><?cs var:billing.term ?></small><?cs /if ?></dd></div>
  <div>
    <dt>Price</dt>
    <dd>
      <?cs if:?billing.private_cluster ?>No rate of its own <small>The Private Cluster is billed as one reservation</small>
      <?cs else ?>
        <?cs var:billing.hourly ?> per hour
        <small><?cs var:billing.node_hourly ?> a worker<?cs if:?billing.prepaid ?>; <?cs var:billing.prepaid ?> was charged for the term<?cs
          /if ?><?cs if:?billing.stopped ?>. Nothing is being charged<?cs /if ?></small>
      <?cs /if ?>
    </dd>
  </div>
  <?cs call:fact("Private Cluster Name", billing.private_cluster) ?>
  <?cs if:?billing.ends_at.iso ?>
    <div>
      <dt><?cs if:?billing.term ?>Term Ends<?cs else ?>Reservation Ends<?cs /if ?></dt>
      <dd><?cs call:time(billing.ends_at) ?> <small>Billing is On-Demand from then</small></dd>
    </div>
  <?cs /if ?>
</dl>
<?cs call:fold_close() ?>

<?cs call:fold_open("Connection Details") ?>
<dl class="facts">
  <div><dt>SSH Keys</dt><dd><?cs call:chips(keys, "key-round") ?><?cs call:gap_note(gaps["root-keys"]) ?></dd></div>
  <div><dt>Security Group</dt><dd><?cs call:chips(security_groups, "shield") ?><?cs call:gap_note(gaps["firewall"]) ?></dd></div>
  <div>
    <dt>Storage</dt>
    <dd>
      <?cs each:mount = mounts ?><p><?cs var:mount.volume ?> at <code><?cs var:mount.path ?></code></p><?cs /each ?>
      <?cs if:!?mounts ?><?cs call:no_data() ?><?cs /if ?>
      <?cs call:gap_note(gaps["mounts"]) ?>
    </dd>
  </div>
  <div class="whole-row">
    <dt>SSH Command</dt>
    <dd>
      <?cs if:?ssh_command ?><?cs call:copy_row("ssh-command", ssh_command, "SSH command") ?><?cs
      else ?><?cs call:no_data() ?><?cs /if ?>
    </dd>
  </div>
</dl>
<?cs call:fold_close() ?>

<?cs call:fold_open("Containers") ?>
<div class="stack">
  <?cs call:runtime_facts() ?>
  <div class="buttons"><?cs call:link_button(runtimes.url, "Cached Images", "container", "") ?></div>
</div>
<?cs call:fold_close() ?>

<?cs call:tab_close() ?>

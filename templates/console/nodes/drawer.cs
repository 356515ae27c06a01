<?cs include!"console/nodes/macros/node.cs" ?>
<?cs call:dialog_open(node.name, "drawer") ?>
<div class="dialog-body node-drawer" id="node-drawer" data-live data-poll="2000">
  <?cs if:?snapshot.trouble ?><?cs call:banner("amber", "triangle-alert", snapshot.trouble + ", so its state and jobs may be out of date.") ?><?cs /if ?>
  <dl class="facts">
    <div><dt>State</dt><dd><?cs call:node_state(node) ?></dd></div>
    <div><dt>Health</dt><dd><?cs call:node_health(node) ?></dd></div>
    <div><dt>Allocated</dt><dd><?cs call:or_dash(node.allocated) ?><small><a href="<?cs var:node.jobs_url ?>">Its jobs</a> · <a href="<?cs var:node.logs_url ?>">Its logs</a> · <a href="<?cs var:node.checks_url ?>">Its checks</a></small></dd></div>
    <?cs call:fact("CPU", node.cpu) ?><?cs call:fact("Memory", node.host_memory) ?><?cs call:fact("Disk", node.disk) ?>
    <div><dt>Booted</dt><dd><?cs call:time(node.booted_at) ?></dd></div>
    <div><dt>Last read</dt><dd><?cs if:?node.age ?><?cs call:age(node.age) ?> ago<?cs else ?><?cs call:no_data() ?><?cs /if ?></dd></div>
    <?cs if:?has_gpus ?><?cs call:fact("GPUs read from", node.source) ?><?cs /if ?>
  </dl>
  <?cs if:?simulated ?><p class="hint">CPU, memory and disk are those of the machine that runs this local node.</p><?cs /if ?>
  <?cs include!"console/repair/parts/of_worker.cs" ?>
  <?cs include!"console/nodes/own_checks.cs" ?>
  <?cs if:?has_gpus ?>
    <h2>GPUs<?cs if:?model ?>: <?cs var:model ?><?cs elif:?simulated ?> <?cs call:simulated_tag() ?><?cs /if ?></h2>
    <?cs if:?gpus ?>
      <section class="card table-scroll" aria-label="GPUs" tabindex="0"><table>
        <thead><tr>
          <th scope="col">GPU</th><th scope="col">Job</th><th scope="col" class="secondary">Utilisation</th>
          <th scope="col" class="number secondary">Memory</th><th scope="col" class="number secondary">Temperature</th><th scope="col" class="number secondary">Power</th>
        </tr></thead>
        <tbody><?cs each:gpu = gpus ?>
          <tr>
            <th scope="row"><?cs var:gpu.index ?> <small class="mono"><?cs var:gpu.bus ?></small> <?cs if:?gpu.is_sliced ?><span class="tag">MIG</span> <?cs /if ?><?cs if:?gpu.health ?><?cs call:pill(gpu.health) ?><?cs /if ?></th>
            <td><?cs call:job_links(gpu.jobs) ?></td>
            <?cs call:gpu_cells(gpu) ?>
          </tr>
        <?cs /each ?></tbody>
      </table></section>
    <?cs else ?><p class="muted">No GPU of this node has been read.</p><?cs /if ?>
    <?cs if:?mig ?>
      <h2>MIG slices</h2>
      <section class="card table-scroll" aria-label="MIG slices" tabindex="0"><?cs call:slice_table(mig, "Job") ?></section>
      <?cs call:activity_hint(mig) ?>
    <?cs /if ?>
    <h2>XID history</h2>
    <?cs if:?xids ?>
      <section class="card table-scroll" aria-label="XID history" tabindex="0"><table>
        <thead><tr><th scope="col">When</th><th scope="col">GPU</th><th scope="col">XID</th><th scope="col">Kind</th><th scope="col" class="secondary">What</th></tr></thead>
        <tbody><?cs each:xid = xids ?>
          <tr>
            <td><?cs call:time(xid.at) ?></td><td><?cs var:xid.gpu ?></td><td><?cs var:xid.number ?></td><td><?cs var:xid.severity ?></td>
            <td class="secondary"><?cs var:xid.meaning ?><small class="node-note"><?cs var:xid.text ?></small></td>
          </tr>
        <?cs /each ?></tbody>
      </table></section>
    <?cs else ?><p class="muted">No XID has been recorded.</p><?cs /if ?>
  <?cs /if ?>
</div>
<?cs if:?node_actions ?>
  <div class="dialog-footer node-actions" id="node-actions" data-live><?cs each:node_action = node_actions ?><?cs call:action_button(node_action) ?><?cs /each ?></div>
<?cs /if ?>
<?cs call:dialog_close() ?>

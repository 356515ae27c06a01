<?cs include!"console/clusters/macros/tab.cs" ?>
<?cs def:overview_figure(figure_label, figure_value) ?>
  <div><dt><?cs var:figure_label ?></dt><dd><?cs call:or_dash(figure_value) ?></dd></div>
<?cs /def ?>
<?cs def:slurm_settings(settings) ?>
  <ul class="slurm-settings"><?cs each:setting = settings
    ?><li><span class="muted"><?cs var:setting.key ?>=</span><?cs var:setting.value ?></li><?cs /each ?></ul>
<?cs /def ?>
<?cs call:tab_open() ?>
<div class="overview-cards" id="overview-cards">
  <section class="card">
    <h2 class="card-title">GPUs<?cs if:?gpus.slices ?>, counting <?cs var:gpus.slices ?> MIG slice<?cs if:gpus.slices != "1" ?>s<?cs /if ?><?cs /if ?> <?cs if:?simulated ?><?cs call:simulated_tag() ?><?cs /if ?></h2>
    <dl class="card-body overview-figures">
      <?cs call:overview_figure("Total", gpus.total) ?>
      <?cs call:overview_figure("Allocated", gpus.allocated) ?>
      <?cs call:overview_figure("Busy", gpus.busy) ?>
      <?cs call:overview_figure("Unavailable", gpus.unavailable) ?>
    </dl>
  </section>
  <section class="card">
    <h2 class="card-title"><a href="<?cs var:jobs_url ?>">Jobs</a></h2>
    <dl class="card-body overview-figures">
      <?cs call:overview_figure("Running", jobs.running) ?>
      <?cs call:overview_figure("Pending", jobs.pending) ?>
    </dl>
  </section>
</div>
<section class="card" id="overview-health"<?cs if:?accounting.poll ?> data-poll="<?cs var:accounting.poll ?>"<?cs /if ?>>
  <h2 class="card-title">Node Health</h2>
  <dl class="card-body facts">
    <?cs each:check = health ?>
      <div><dt><?cs var:check.name ?></dt><dd><?cs call:pill(check) ?> <small class="muted verbatim"><?cs var:check.detail ?></small></dd></div>
    <?cs /each ?>
  </dl>
</section>
<?cs include!"console/repair/parts/overview.cs" ?>
<section class="card" id="overview-partitions">
  <div class="toolbar">
    <h2>Slurm Partition Info</h2>
    <?cs if:?cluster_url ?>
      <?cs call:dialog_button(cluster_url + "/configuration", "History", "history", "quiet") ?>
      <?cs call:dialog_button(cluster_url + "/actions/configure?tab=partitions", "Add Partition", "plus", "") ?>
    <?cs /if ?>
  </div>
  <?cs if:?partitions ?>
    <?cs call:table_open("Partitions") ?>
    <?cs each:row = partitions ?>
      <tr>
        <th scope="row"><?cs if:?row.url ?><a href="<?cs var:row.url ?>"><?cs var:row.name ?></a><?cs else ?><?cs var:row.name ?><?cs /if ?><?cs
          if:?row.is_default ?><abbr title="The default partition">*</abbr><?cs /if ?>
          <?cs if:?row.managed ?><span class="tag">Managed</span><?cs /if ?>
          <?cs if:?row.by_hand ?><span class="tag">Made by hand</span><?cs /if ?>
          <?cs if:?row.changed ?><small>Changed by hand: <?cs var:row.changed ?></small><?cs /if ?>
          <?cs if:?row.settings ?><?cs call:slurm_settings(row.settings) ?><?cs /if ?></th>
        <td><?cs if:?row.url ?><?cs call:pill(row.state) ?><?cs elif:?row.disabled ?><span class="pill grey"><?cs
          call:icon("power") ?>DISABLED</span><?cs else ?><?cs call:trouble_pill("not live") ?><?cs /if ?></td>
        <td class="secondary"><?cs call:or_dash(row.node_list) ?><small class="muted"><?cs var:row.node_count ?></small></td>
        <td class="number secondary"><?cs call:or_dash(row.gpus) ?></td>
        <td><?cs call:or_dash(row.max_time) ?></td>
        <td class="secondary"><?cs call:or_dash(row.default_time) ?></td>
        <?cs if:?cluster_url ?>
          <td><?cs if:?row.edit_base ?><div class="buttons" data-dialog>
            <a class="button quiet square" href="<?cs var:row.edit_base ?>/edit" aria-label="Edit <?cs var:row.name ?>" title="Edit"><?cs
              call:icon("pencil") ?></a>
            <a class="button quiet square" href="<?cs var:row.edit_base ?>/delete" aria-label="Delete <?cs var:row.name ?>" title="Delete"><?cs
              call:icon("trash-2") ?></a>
          </div><?cs /if ?></td>
        <?cs /if ?>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  <?cs else ?><p class="card-body muted">Partitions show here once the controller has answered.</p><?cs /if ?>
</section>
<?cs if:?hand_made ?>
  <section class="card" id="overview-hand-made">
    <div class="toolbar">
      <h2>Made by Hand</h2>
      <small>Set on the cluster with scontrol or sacctmgr.</small>
    </div>
    <section class="table-scroll" aria-label="Made by hand" tabindex="0">
      <table>
        <thead><tr><th scope="col">Name</th><th scope="col">Settings</th></tr></thead>
        <tbody>
          <?cs each:row = hand_made ?>
            <tr>
              <th scope="row"><?cs var:row.name ?> <span class="tag"><?cs var:row.kind ?></span>
                <?cs if:?row.active ?><span class="pill green"><?cs call:icon("circle-play") ?>Active</span><?cs /if ?></th>
              <td><?cs if:?row.settings ?><?cs call:slurm_settings(row.settings) ?><?cs else ?><span class="muted">Slurm's defaults</span><?cs /if ?>
                <?cs if:?row.starts_at.iso ?><small><?cs call:time(row.starts_at) ?> to <?cs call:time(row.ends_at) ?></small><?cs /if ?></td>
            </tr>
          <?cs /each ?>
        </tbody>
      </table>
    </section>
    <?cs if:?hand_made_left_out ?><p class="card-body muted">And <?cs var:hand_made_left_out ?> more, which the API lists.</p><?cs /if ?>
  </section>
<?cs /if ?>
<?cs call:tab_close() ?>

<?cs include!"console/clusters/macros/tab.cs" ?><?cs include!"console/nodes/macros/node.cs" ?>
<?cs call:tab_open() ?>
<section class="card" aria-labelledby="map-title">
  <div class="card-title node-map-title">
    <h2 id="map-title">Node map</h2>
    <ul class="node-legend">
      <li><span class="tile idle"></span>Idle</li><li><span class="tile mixed"></span>Mixed</li>
      <li><span class="tile allocated"></span>Allocated</li><li><span class="tile down"></span>DOWN</li>
      <li><span class="tile unknown"></span>UNKNOWN</li><li><?cs call:icon("circle-x") ?>A mark: not healthy</li>
    </ul>
  </div>
  <div class="card-body node-map" data-dialog>
    <?cs each:tile = tiles ?><a class="tile <?cs var:tile.state ?><?cs if:?tile.dimmed ?> dimmed<?cs /if ?>" href="<?cs var:tile.url ?>"
      title="<?cs var:tile.title ?>" aria-label="<?cs var:tile.title ?>"><?cs var:tile.number ?><?cs
      if:?tile.health ?><span class="<?cs var:tile.health.tone ?>"><?cs call:icon(tile.health.icon) ?></span><?cs /if ?></a><?cs /each ?>
  </div>
</section>
<?cs if:?heads ?><?cs include!"console/nodes/parts/heads.cs" ?><?cs /if ?>
<section class="card node-table" aria-labelledby="metrics-title">
  <div class="card-title node-map-title">
    <h2 id="metrics-title">Node-Level Metrics<?cs if:?has_gpus ?> (DCGM)<?cs /if ?> <?cs if:?simulated ?><?cs call:simulated_tag() ?><?cs /if ?></h2>
    <span class="muted"><?cs if:?age ?>Read <?cs if:?sources ?>from <?cs var:sources ?> <?cs /if ?>at most <?cs call:age(age) ?> ago<?cs else ?>No fresh readings<?cs /if ?></span>
    <div class="buttons">
      <?cs call:link_button(checks_url, "Active checks", "list-checks", "quiet") ?>
      <?cs call:repair_links() ?>
    </div>
  </div>
  <div class="toolbar">
    <?cs call:table_search("Search name or reason") ?>
    <nav class="chips node-filters" aria-label="Filters"><?cs call:filter_chips(filters.state) ?><?cs call:filter_chips(filters.health) ?></nav>
  </div>
  <?cs if:?workers ?>
    <?cs call:table_open("Workers") ?>
    <?cs each:worker = workers ?>
      <tr id="node-<?cs var:worker.name ?>">
        <th scope="row"><a href="<?cs var:worker.url ?>" data-dialog><?cs var:worker.name ?></a></th>
        <td><?cs call:node_state(worker) ?></td>
        <td><?cs call:node_health(worker) ?><?cs call:incident_mark(worker.incident) ?></td>
        <td class="secondary"><?cs call:or_dash(worker.allocated) ?><?cs if:?worker.slices ?><small class="node-note">MIG: <?cs var:worker.slices ?></small><?cs /if ?></td>
        <?cs if:?has_gpus ?>
          <?cs call:gpu_cells(worker) ?>
          <td class="center secondary"><a class="button quiet" href="<?cs var:worker.url ?>" data-dialog>View GPUs</a></td>
        <?cs else ?>
          <td class="secondary"><?cs call:usage_bar(worker.cpu) ?></td>
          <td class="number secondary"><?cs call:or_dash(worker.host_memory) ?></td>
        <?cs /if ?>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
    <?cs call:table_pager("node-page-sizes") ?>
  <?cs else ?>
    <?cs call:empty_open("server", "No worker matches") ?><p>Remove a filter to see more.</p><?cs call:empty_close() ?>
  <?cs /if ?>
</section>
<?cs call:tab_close() ?>

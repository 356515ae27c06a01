<?cs include!"console/clusters/macros/tab.cs" ?>
<?cs call:tab_open() ?>
<div class="job-header" id="incidents-header">
  <div class="title-row">
    <?cs if:?nodes_url ?><?cs call:back_link(nodes_url, "Nodes") ?><?cs /if ?>
    <h2>Incidents <?cs if:?simulated ?><?cs call:simulated_tag() ?><?cs /if ?></h2>
  </div>
  <?cs if:?nodes_url ?><div class="buttons"><?cs call:repair_mode_button() ?></div><?cs /if ?>
</div>
<section class="card incident-table" id="incidents">
  <div class="toolbar">
    <?cs call:table_search("Search node or cause") ?>
    <nav class="chips node-filters" aria-label="Filters">
      <?cs call:filter_chips(filters) ?>
    </nav>
  </div>
  <?cs if:?incidents ?>
    <?cs call:table_open("Incidents") ?>
    <?cs each:row = incidents ?>
      <tr id="incident-<?cs var:row.id ?>">
        <th scope="row"><?cs call:incident_title(row) ?> on <?cs var:row.node ?><small><?cs var:row.cause ?></small></th>
        <td><?cs call:pill(row.state) ?><?cs if:?row.lasted ?><small>after <?cs var:row.lasted ?></small><?cs
          elif:?row.note ?><small class="incident-note"><?cs var:row.note ?></small><?cs /if ?></td>
        <td class="secondary"><?cs call:time(row.began_at) ?></td>
        <td class="secondary"><?cs each:hit = row.jobs ?><?cs call:hit_job_link(hit) ?> <?cs /each ?><?cs if:!?row.jobs ?><span class="muted">None</span><?cs /if ?></td>
        <td class="number secondary"><?cs call:or_dash(row.lost) ?></td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
    <?cs call:table_pager("incident-page-sizes") ?>
  <?cs elif:?is_filtered ?>
    <?cs call:empty_open("search-x", "No incident matches") ?><p>Remove a filter to see more.</p><?cs call:empty_close() ?>
  <?cs else ?>
    <?cs call:empty_open("shield-check", "No incidents") ?><p>When a worker fails, its record appears here.</p><?cs call:empty_close() ?>
  <?cs /if ?>
</section>
<?cs call:tab_close() ?>

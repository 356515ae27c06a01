<?cs if:?incidents ?>
  <section class="card incident-table" id="job-incidents">
    <h2 class="card-title">Hit by a fault</h2>
    <div class="table-scroll" role="region" aria-label="Incidents" tabindex="0"><table data-seconds>
      <thead><tr><th scope="col">Incident</th><th scope="col">What became of the job</th><th scope="col" class="secondary">Began</th></tr></thead>
      <tbody><?cs each:row = incidents ?>
        <tr>
          <th scope="row"><?cs call:incident_title(row) ?> on <?cs var:row.node ?> <?cs if:?row.simulated ?><?cs call:simulated_tag() ?><?cs /if ?>
            <small><?cs var:row.cause ?></small></th>
          <td><?cs each:hit = row.jobs ?><?cs call:hit_job_fate(hit) ?><?cs /each ?></td>
          <td class="secondary"><?cs call:time(row.began_at) ?></td>
        </tr>
      <?cs /each ?></tbody>
    </table></div>
  </section>
<?cs /if ?>

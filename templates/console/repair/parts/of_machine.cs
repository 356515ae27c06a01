<?cs include!"console/repair/macros/incident.cs" ?>
<?cs call:fold_open("Incidents") ?>
<?cs if:?incidents ?>
  <div class="table-scroll incident-table" role="region" aria-label="Incidents" tabindex="0"><table>
    <thead><tr>
      <th scope="col">Incident</th><th scope="col">State</th><th scope="col" class="secondary">Cluster</th><th scope="col" class="secondary">Began</th>
    </tr></thead>
    <tbody><?cs each:row = incidents ?>
      <tr id="incident-<?cs var:row.id ?>">
        <td><?cs call:incident_title(row) ?><small><?cs var:row.cause ?></small>
          <?cs if:?row.evidence ?>
            <details><summary>Evidence</summary><pre class="incident-evidence" tabindex="0"><samp><?cs var:row.evidence ?></samp></pre></details>
          <?cs /if ?></td>
        <td><?cs call:pill(row.state) ?></td>
        <td class="secondary"><?cs var:row.cluster ?><small><?cs var:row.node ?></small></td>
        <td class="secondary"><?cs call:time(row.began_at) ?></td>
      </tr>
    <?cs /each ?></tbody>
  </table></div>
  <?cs if:?older_incidents ?><p class="muted">And <?cs var:older_incidents ?> more, which the API lists.</p><?cs /if ?>
<?cs else ?><p class="muted">It has had none.</p><?cs /if ?>
<?cs call:fold_close() ?>

<?cs include!"console/repair/macros/incident.cs" ?>
<?cs if:?incidents ?>
  <h2>Incidents</h2>
  <section class="card table-scroll incident-table" aria-label="Incidents" tabindex="0"><table>
    <thead><tr><th scope="col">Incident</th><th scope="col">State</th><th scope="col" class="secondary">Began</th></tr></thead>
    <tbody><?cs each:row = incidents ?>
      <tr>
        <th scope="row"><?cs call:incident_title(row) ?><small><?cs var:row.cause ?></small></th>
        <td><?cs call:pill(row.state) ?></td><td class="secondary"><?cs call:time(row.began_at) ?></td>
      </tr>
    <?cs /each ?></tbody>
  </table></section>
  <?cs if:?older_incidents ?><p><a href="<?cs var:incidents_url ?>"><?cs var:older_incidents ?> more</a></p><?cs /if ?>
<?cs /if ?>

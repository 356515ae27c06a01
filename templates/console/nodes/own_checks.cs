<h2>Its own checks</h2>
<?cs if:?own.faults ?>
  <section class="card table-scroll" aria-label="Faults that its own checks found" tabindex="0"><table>
    <thead><tr><th scope="col">Fault</th><th scope="col" class="secondary">Since</th></tr></thead>
    <tbody><?cs each:fault = own.faults ?>
      <tr>
        <td><?cs var:fault.what ?><?cs if:?fault.evidence ?><small class="node-note"><?cs var:fault.evidence ?></small><?cs /if ?></td>
        <td class="secondary"><?cs call:time(fault.since) ?></td>
      </tr>
    <?cs /each ?></tbody>
  </table></section>
<?cs /if ?>
<p class="muted">
  <?cs if:?own.ran_at ?>They last ran at <?cs call:time(own.ran_at) ?><?cs if:?own.found ?>, and found <?cs var:own.found ?><?cs /if ?>.
  <?cs elif:?own.exist ?>They have not finished since the boot.
  <?cs else ?>The worker has not reported any.<?cs /if ?>
  <?cs if:?own.failed ?>They could not check: <?cs var:own.failed ?>.<?cs /if ?>
  <?cs if:?own.mode_note ?><?cs var:own.mode_note ?><?cs /if ?>
  <?cs if:?own.lacks_prolog ?>They run before each job after the next Reconfigure Cluster.<?cs /if ?>
</p>

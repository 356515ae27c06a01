<?cs include!"console/billing/parts/heading.cs" ?>
<div class="card">
  <form class="toolbar choice-bar" method="get" action="<?cs var:url ?>" data-submit-on-change>
    <label>By
      <select name="by">
        <?cs each:choice = by.choices ?><option value="<?cs var:choice.value ?>"<?cs if:?choice.chosen ?> selected<?cs /if ?>><?cs var:choice.label ?></option><?cs /each ?>
      </select>
    </label>
    <label>Month
      <select name="month">
        <option value="">All time</option>
        <?cs each:choice = months.choices ?><option value="<?cs var:choice.value ?>"<?cs if:?choice.chosen ?> selected<?cs /if ?>><?cs var:choice.value ?></option><?cs /each ?>
      </select>
    </label>
    <button type="submit" class="button no-js-only">Show</button>
    <a class="button" href="<?cs var:csv_url ?>" download><?cs call:icon("download") ?>Export CSV</a>
  </form>
  <?cs if:?rows ?>
    <section class="table-scroll" aria-label="GPU-hours" tabindex="0"><table>
      <thead><tr>
        <th scope="col"><?cs var:heading ?></th>
        <?cs if:?has_supply ?><th scope="col" class="number secondary">GPU-Hours Available</th><?cs /if ?>
        <th scope="col" class="number">Allocated</th><th scope="col" class="number">Busy</th><th scope="col" class="number secondary">Measured</th>
        <?cs if:?has_supply ?><th scope="col" class="number secondary">Idle Share</th><?cs /if ?>
        <th scope="col" class="number">Cost</th>
      </tr></thead>
      <tbody><?cs each:row = rows ?>
        <tr>
          <th scope="row"><?cs call:or_dash(row.name) ?> <?cs if:?row.simulated ?><?cs call:simulated_tag() ?><?cs /if ?></th>
          <?cs if:?has_supply ?><td class="number secondary"><?cs call:or_dash(row.available) ?></td><?cs /if ?>
          <td class="number"><?cs var:row.allocated ?></td><td class="number"><?cs call:or_dash(row.busy) ?></td>
          <td class="number secondary"><?cs call:or_dash(row.measured) ?></td>
          <?cs if:?has_supply ?><td class="number secondary"><?cs call:or_dash(row.idle) ?></td><?cs /if ?>
          <td class="number"><?cs call:or_dash(row.cost) ?></td>
        </tr>
      <?cs /each ?></tbody>
    </table></section>
  <?cs else ?>
    <?cs call:empty_open("gauge", "No usage") ?><p>No GPU was used in this time.</p><?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<p class="hint"><?cs var:cut ?> Allocated GPU-hours are Slurm's. Busy ones are weighted by utilisation, and count only the share that was measured.
  Idle is what no job held. A group's or member's cost is their share of the GPU-hours available, in <?cs var:credit.currency ?>.</p>
<?cs if:?lacks_jobs ?>
  <p class="hint">Some jobs of this time have <a href="/docs/retention">left the history</a>. They count in these figures, and
    cannot be listed among the most wasteful.</p>
<?cs /if ?>
<?cs if:?jobs ?>
  <div class="card">
    <h2 class="card-title">Most Wasteful Jobs</h2>
    <?cs call:table_open("Most wasteful jobs") ?>
    <?cs each:job = jobs ?>
      <tr>
        <th scope="row"><?cs if:?job.url ?><a href="<?cs var:job.url ?>"><?cs var:job.id ?></a><?cs else ?><?cs var:job.id ?><?cs /if ?> <?cs var:job.name ?></th>
        <td class="secondary"><?cs var:job.cluster ?> <?cs if:?job.simulated ?><?cs call:simulated_tag() ?><?cs /if ?></td>
        <td class="secondary"><?cs var:job.user ?></td><td class="number secondary"><?cs var:job.gpus ?></td>
        <td class="number"><?cs call:or_dash(job.busy) ?></td><td class="number"><?cs call:or_dash(job.unused) ?></td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  </div>
<?cs /if ?>
</div>
<?cs call:page_close() ?>

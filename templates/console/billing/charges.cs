<?cs include!"console/billing/parts/heading.cs" ?>
<?cs if:?commitments.rows ?>
  <div class="card">
    <h2 class="card-title">Commitments</h2>
    <?cs with:table = commitments.table ?><?cs call:table_open("Commitments") ?><?cs /with ?>
    <?cs each:row = commitments.rows ?>
      <tr>
        <th scope="row"><a href="<?cs var:row.url ?>"><?cs var:row.cluster ?></a></th>
        <td class="secondary"><?cs var:row.term ?></td>
        <td class="secondary"><?cs var:row.workers ?> × <?cs var:row.plan ?></td>
        <td><?cs call:time(row.ends_at) ?></td>
        <td class="number"><?cs var:row.prepaid ?></td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  </div>
<?cs /if ?>
<?cs if:?months.rows ?>
  <div class="charges-by-month">
    <div class="card">
      <h2 class="card-title">By Month</h2>
      <?cs with:table = months.table ?><?cs call:table_open("Charges by month") ?><?cs /with ?>
      <?cs each:row = months.rows ?>
        <tr>
          <th scope="row"><a href="<?cs var:row.url ?>"<?cs if:?row.current ?> aria-current="true"<?cs /if ?>><?cs var:row.month ?></a></th>
          <td class="number"><?cs var:row.amount ?></td>
        </tr>
      <?cs /each ?>
      <?cs call:table_close() ?>
    </div>
    <div class="card">
      <h2 class="card-title">By Cluster, <?cs var:charges.month ?></h2>
      <?cs if:?charges.rows ?>
        <?cs with:table = charges.table ?><?cs call:table_open("Charges by cluster") ?><?cs /with ?>
        <?cs each:row = charges.rows ?>
          <tr>
            <th scope="row">
              <?cs if:?row.url ?><a href="<?cs var:row.url ?>"><?cs var:row.name ?></a><?cs else ?><?cs var:row.name ?><?cs /if ?>
              <?cs if:?row.reservation ?><span class="tag">Private Cluster</span><?cs /if ?>
              <?cs if:?row.gone ?><span class="tag"><?cs var:row.gone ?></span><?cs /if ?>
            </th>
            <td class="secondary"><?cs var:row.plan ?></td>
            <td class="number secondary"><?cs call:or_dash(row.hourly) ?></td>
            <td class="number secondary"><?cs call:or_dash(row.terms) ?></td>
            <td class="number"><?cs var:row.amount ?></td>
          </tr>
        <?cs /each ?>
        <?cs call:table_close() ?>
      <?cs else ?><p class="card-body muted">Nothing was charged in this month.</p><?cs /if ?>
    </div>
  </div>
  <p class="hint">Amounts are in <?cs var:credit.currency ?>. Months are those of UTC, and a term counts in the month in which it starts.</p>
<?cs else ?>
  <div class="card">
    <?cs call:empty_open("wallet", "No charges yet") ?>
    <p>Charges start when a cluster on a plan with a price has been created, and are the same idle or busy.</p>
    <?cs call:empty_close() ?>
  </div>
<?cs /if ?>
</div>
<?cs call:page_close() ?>

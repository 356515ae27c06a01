<?cs include!"console/billing/parts/heading.cs" ?>
<div class="card">
  <?cs if:?entries ?>
    <?cs call:table_open("Ledger") ?>
    <?cs each:entry = entries ?>
      <tr>
        <th scope="row" class="ledger-entry">
          <?cs if:?entry.subject ?><?cs var:entry.subject ?>
            <small><?cs var:entry.kind ?><?cs if:?entry.accruing ?>, so far<?cs /if ?></small>
          <?cs else ?><?cs var:entry.kind ?><?cs if:?entry.actor ?><small>by <?cs var:entry.actor ?></small><?cs /if ?><?cs /if ?>
        </th>
        <td><?cs call:time(entry.starts_at) ?></td>
        <td class="secondary"><?cs call:time(entry.ends_at) ?></td>
        <td class="secondary ledger-note"><?cs call:or_dash(entry.description) ?></td>
        <td class="number ledger-amount<?cs if:?entry.credit ?> credited<?cs /if ?>"><?cs
          if:?entry.credit ?>+<?cs /if ?><?cs var:entry.amount ?></td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
    <?cs call:table_pager("page-sizes") ?>
  <?cs else ?>
    <?cs call:empty_open("wallet", "The ledger is empty") ?>
    <p>This project has had no credit and no charges. An operator grants credit.</p>
    <?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<p class="hint">Amounts are in <?cs var:credit.currency ?>. What is billed by the hour has one entry for each day in UTC.</p>
</div>
<?cs call:page_close() ?>

<?cs include!"console/alerts/macros/alerts.cs" ?>
<?cs call:alerts_open() ?>
<div class="card">
  <?cs if:?deliveries ?>
    <?cs call:table_open("Deliveries") ?>
    <?cs each:delivery = deliveries ?>
      <tr id="delivery-<?cs var:delivery.id ?>">
        <th scope="row" class="long-text"><?cs var:delivery.title ?><small>To <?cs var:delivery.channel ?></small></th>
        <td class="long-text">
          <?cs if:?delivery.refused ?><span class="pill amber"><?cs call:icon("triangle-alert") ?>Partly delivered</span>
            <small>Refused for <?cs var:delivery.refused ?></small>
          <?cs elif:delivery.state == "delivered" ?><span class="pill green"><?cs call:icon("circle-check") ?>Delivered</span>
          <?cs elif:delivery.state == "failed" ?><span class="pill red"><?cs call:icon("circle-alert") ?>Failed</span>
          <?cs else ?><span class="pill amber"><?cs call:icon("clock") ?>Queued</span><?cs /if ?>
          <?cs if:?delivery.result ?><small><?cs var:delivery.result ?></small><?cs /if ?>
          <?cs if:?delivery.due_at.iso ?><small>Next attempt by <?cs call:time(delivery.due_at) ?></small><?cs /if ?>
        </td>
        <td class="number secondary"><?cs var:delivery.attempts ?></td>
        <td class="secondary"><?cs call:time(delivery.created_at) ?></td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?><?cs call:table_pager("deliveries-pager") ?>
  <?cs else ?>
    <?cs call:empty_open("send", "Nothing has been sent") ?><p>Test a channel to see whether it works.</p><?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs call:alerts_close() ?>

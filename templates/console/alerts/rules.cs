<?cs include!"console/alerts/macros/alerts.cs" ?>
<?cs call:alerts_open() ?>
<div class="card">
  <?cs if:?rules ?>
    <?cs call:table_open("Alert rules") ?>
    <?cs each:rule = rules ?>
      <tr>
        <?cs call:rule_cells(rule) ?>
        <td class="secondary"><?cs if:?rule.of_project ?>The whole project<?cs
          elif:?rule.clusters ?><?cs call:chips(rule.clusters, "server") ?><?cs else ?><span class="muted">No cluster</span><?cs /if ?></td>
        <?cs if:?may_change ?>
          <td><div class="alert-actions"><?cs call:row_action(rule.edit_url, "Edit", rule.name, "pencil") ?>
            <?cs call:row_action(rule.delete_url, "Delete", rule.name, "trash-2") ?></div></td>
        <?cs /if ?>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  <?cs else ?>
    <?cs call:empty_open("bell", "No rules") ?><p>Nothing is watched until there is one.</p><?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs call:alerts_close() ?>

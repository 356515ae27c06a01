<?cs include!"console/catalog/macros/catalog.cs" ?>
<?cs call:catalog_open() ?><?cs call:dialog_button("/catalog/plans/new", "Add Plan", "plus", "primary") ?><?cs call:catalog_tabs() ?>
<div class="card">
  <?cs if:?plans ?>
    <?cs call:table_open("Plans") ?>
    <?cs each:plan = plans ?>
      <tr>
        <th scope="row"><?cs var:plan.name ?> <small class="below"><?cs var:plan.title ?></small></th>
        <td><?cs var:plan.site ?></td>
        <td><?cs var:plan.cpus ?> vCPUs <small><?cs var:plan.memory ?></small></td>
        <td>
          <?cs if:?plan.gpus ?>
            <?cs var:plan.gpus ?> <?cs if:?plan.simulated ?><?cs call:simulated_tag() ?><?cs /if ?>
            <small><?cs var:plan.gpu_model ?></small>
          <?cs else ?><?cs call:no_data() ?><?cs /if ?>
        </td>
        <td class="number"><?cs var:plan.price ?></td>
        <td><?cs call:or_dash(plan.terms) ?></td>
        <td class="number"><?cs var:plan.free ?><?cs if:?plan.kept ?><small><?cs var:plan.kept ?> not reimaged since use</small><?cs /if ?></td>
        <td class="center entry-actions"><?cs call:entry_buttons(plan) ?></td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  <?cs else ?>
    <?cs call:empty_open("cpu", "No plans yet") ?><p>A plan is a shape of worker at a site, with its price.</p><?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs call:page_close() ?>

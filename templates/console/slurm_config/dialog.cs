<?cs include!"console/slurm_config/macros/dialog.cs" ?><?cs call:slurm_dialog_open("Slurm Configuration") ?>
<?cs call:slurm_editor_open() ?>
<div class="stack" data-panel="partitions">
  <div class="partition-card-head">
    <h2>Add Partitions</h2>
    <button type="submit" class="button" name="intent" value="add" formnovalidate>+ Add Partition</button>
  </div>
  <?cs each:item = cards ?><?cs call:partition_card(item, 1) ?><?cs /each ?>
  <?cs if:!?cards ?>
    <?cs call:empty_open("layers", "No new partition") ?>
    <p>A partition is a queue with its own nodes, time limits and users.</p>
    <?cs call:empty_close() ?>
  <?cs /if ?>
  <h2>Already configured</h2>
  <div class="chips">
    <a class="chip" href="<?cs var:table_url ?>" target="_blank">main</a>
    <?cs each:item = configured ?><a class="chip" href="<?cs var:table_url ?>" target="_blank"><?cs var:item.name ?></a><?cs /each ?>
  </div>
</div>
<?cs call:slurm_editor_close() ?>
<?cs call:slurm_dialog_close("", "primary") ?>

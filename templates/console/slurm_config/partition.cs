<?cs include!"console/slurm_config/macros/dialog.cs" ?><?cs call:slurm_dialog_open(heading) ?>
<h2 class="visually-hidden">Settings</h2>
<?cs each:item = cards ?><?cs call:partition_card(item, 0) ?><?cs /each ?>
<?cs call:slurm_dialog_close("", "primary") ?>

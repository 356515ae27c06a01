<?cs include!"console/slurm_config/macros/proposal.cs" ?><?cs call:proposal_open(heading) ?>
<h2 class="visually-hidden">Settings</h2>
<?cs each:item = cards ?><?cs call:partition_card(item, 0) ?><?cs /each ?>
<?cs call:proposal_close("", "primary") ?>

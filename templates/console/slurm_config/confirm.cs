<?cs include!"console/slurm_config/macros/proposal.cs" ?><?cs call:proposal_open(heading) ?>
<?cs call:proposal_close(button, button_style) ?>

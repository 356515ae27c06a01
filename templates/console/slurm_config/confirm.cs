<?cs include!"console/slurm_config/macros/dialog.cs" ?><?cs call:slurm_dialog_open(heading) ?>
<?cs call:slurm_dialog_close(button, button_style) ?>

<?cs include!"console/kit/macros/script_field.cs" ?>
<?cs include!"console/slurm_config/macros/fields.cs" ?><?cs call:dialog_open("Slurm Configuration, " + version.name, "wide slurm-dialog") ?>
<div class="dialog-body">
  <p><?cs call:pill(version.look) ?> Written by <strong><?cs var:version.author ?></strong>, <?cs call:time(version.created_at) ?></p>
  <?cs if:?version.note ?><?cs call:banner("amber", "triangle-alert", version.note) ?><?cs /if ?>
  <?cs call:config_diffs(diffs) ?>
</div>
<div class="dialog-footer" data-dialog>
  <a class="button quiet leading" href="<?cs var:history_url ?>"><?cs call:icon("history") ?>History</a>
  <?cs if:?restore_url ?>
    <a class="button" href="<?cs var:edit_url ?>">Edit a Copy</a>
    <a class="button primary" href="<?cs var:restore_url ?>">Restore</a>
  <?cs /if ?>
</div>
<?cs call:dialog_close() ?>

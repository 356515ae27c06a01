<?cs include!"console/slurm_config/macros/fields.cs" ?>
<?cs def:slurm_button(slurm_intent, slurm_label, slurm_style) ?>
  <button type="submit" class="button <?cs var:slurm_style ?>" id="<?cs var:slurm_intent ?>" name="intent" value="<?cs var:slurm_intent ?>"
          formaction="<?cs var:url ?>#section-slurm" data-updates="section-slurm"><?cs var:slurm_label ?></button>
<?cs /def ?>
<fieldset class="field" id="section-slurm">
  <legend>Slurm Configuration</legend>
  <input type="hidden" name="<?cs var:saved.slurm.extra_conf.name ?>" value="<?cs var:saved.slurm.extra_conf.value ?>">
  <?cs each:kept = saved.slurm.scripts ?><input type="hidden" name="<?cs var:kept.name ?>" value="<?cs var:kept.value ?>"><?cs /each ?>
  <div class="buttons slurm-summary">
    <?cs call:slurm_button("configure-slurm", "Configure Slurm", "") ?>
    <?cs if:?saved.summary ?>
      <span role="status"><?cs var:saved.summary ?></span><?cs call:slurm_button("clear-slurm", "Clear Configuration", "quiet") ?>
    <?cs else ?><span class="muted" role="status">Not configured</span><?cs /if ?>
  </div>
  <?cs if:?slurm.tab ?>
    <dialog open aria-labelledby="slurm-title" data-cancel-presses="cancel-slurm">
      <div class="card dialog wide slurm-dialog">
        <div class="dialog-header"><h2 id="slurm-title">Slurm Configuration</h2></div>
        <div class="dialog-body"><?cs call:slurm_editor_open() ?><?cs call:slurm_editor_close() ?></div>
        <div class="dialog-footer">
          <?cs call:slurm_button("cancel-slurm", "Cancel", "") ?><?cs call:slurm_button("save-slurm", "Save Configuration", "primary") ?>
        </div>
      </div>
    </dialog>
  <?cs /if ?>
</fieldset>

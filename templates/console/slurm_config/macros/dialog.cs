<?cs include!"console/kit/macros/script_field.cs" ?>
<?cs include!"console/slurm_config/macros/fields.cs" ?><?cs include!"console/slurm_config/macros/card.cs" ?>

<?cs def:slurm_dialog_jobs() ?>
  <?cs if:?preview.data.trouble || !?preview.data.age ?>
    <?cs call:banner("amber", "triangle-alert", "The controller has not answered lately, so it is not known which jobs " + preview.leaving + " has now.") ?>
  <?cs /if ?>
  <?cs if:?preview.data.age ?>
    <p><strong><?cs var:preview.leaving ?></strong> goes. It has <?cs var:preview.running ?> and <?cs var:preview.queued ?>
      <span class="muted">(data is <?cs var:preview.data.age ?> old)</span>.</p>
  <?cs /if ?>
  <?cs if:?preview.jobs ?>
    <ul class="chips">
      <?cs each:job = preview.jobs ?><li class="chip"><?cs var:job.id ?> <?cs var:job.name ?> (<?cs var:job.user ?>)</li><?cs /each ?>
      <?cs if:?preview.more_jobs ?><li class="chip">and <?cs var:preview.more_jobs ?> more</li><?cs /if ?>
    </ul>
  <?cs /if ?>
  <fieldset class="field">
    <legend>Jobs in <?cs var:preview.leaving ?></legend>
    <div class="choice-list">
      <label class="choice"><input type="radio" name="when" value="drain" checked>
        <span><strong>Drain and wait</strong><small>No new job is accepted. The change waits until the running and the queued ones
          are done, and can be cancelled meanwhile. This ends no job.</small></span></label>
      <label class="choice"><input type="radio" name="when" value="now">
        <span><strong>Now</strong><small>Running jobs end: they are requeued where they can be, and cancelled otherwise. Queued
          jobs that have no other partition move to main.</small></span></label>
    </div>
  </fieldset>
<?cs /def ?>

<?cs def:slurm_dialog_trial() ?>
  <fieldset class="field">
    <legend>If no worker is idle to try the <?cs var:preview.on_trial ?></legend>
    <div class="choice-list">
      <label class="choice"><input type="radio" name="if_busy" value="stop" checked>
        <span><strong>Stop</strong><small>The change is rolled back.</small></span></label>
      <label class="choice"><input type="radio" name="if_busy" value="beside">
        <span><strong>Try it beside running jobs</strong><small>It runs once on a busy worker, outside any job. One that resets
          GPUs or ends processes would harm the jobs there.</small></span></label>
      <label class="choice"><input type="radio" name="if_busy" value="untried">
        <span><strong>Put it in force untried</strong><small>If it fails, Slurm drains each worker that runs it, or fails the
          job.</small></span></label>
    </div>
  </fieldset>
<?cs /def ?>

<?cs # What follows it is the form itself, which stays in the page, hidden, while its preview shows. ?>
<?cs def:slurm_dialog_open(slurm_dialog_title) ?>
  <?cs call:form_dialog_open(slurm_dialog_title, "wide slurm-dialog") ?>
  <input type="hidden" name="base_version" value="<?cs var:base_version ?>">
  <?cs if:?error.fields ?>
    <?cs call:banner_open("red", "circle-alert") ?>
    <?cs each:fault = error.fields ?><p class="config-faults"><?cs var:fault.message ?></p><?cs /each ?>
    <?cs call:banner_close() ?>
  <?cs /if ?>
  <?cs if:?failure ?><?cs call:banner("amber", "triangle-alert", failure) ?><?cs /if ?>
  <?cs if:?preview.shown ?>
    <p>This is what changes in <strong><?cs var:cluster.name ?></strong>.</p>
    <?cs call:config_diffs(preview.diffs) ?>
    <ul class="effects">
      <?cs each:warning = preview.warnings ?><li class="lost"><?cs call:icon("triangle-alert") ?><?cs var:warning ?></li><?cs /each ?>
      <?cs each:effect = preview.effects ?><li><?cs call:icon("circle-check") ?><?cs var:effect ?></li><?cs /each ?>
      <?cs if:!?preview.leaving && !?preview.may_end_jobs ?><li><?cs call:icon("circle-check") ?>No running job ends.</li><?cs /if ?>
    </ul>
    <?cs if:?preview.leaving ?><?cs call:slurm_dialog_jobs() ?><?cs /if ?>
    <?cs if:preview.on_trial ?><?cs call:slurm_dialog_trial() ?><?cs /if ?>
  <?cs else ?>
    <?cs # Enter presses a form's first submit button, which must not be a card's own. ?>
    <button type="submit" class="visually-hidden" tabindex="-1" aria-hidden="true">Submit</button>
  <?cs /if ?>
  <div class="stack"<?cs if:?preview.shown ?> hidden<?cs /if ?>>
<?cs /def ?>

<?cs # `confirm_label` is "" for a dialog with fields of its own. ?>
<?cs def:slurm_dialog_close(confirm_label, confirm_style) ?>
      </div>
    </div>
    <?cs if:!confirm_label && !?preview.shown ?>
      <p class="reconfigure-note"><?cs call:icon("info") ?><span><strong>Cluster Reconfigure Required</strong>
        Slurm must read its configuration again. You see a preview first.</span></p>
    <?cs /if ?>
    <div class="dialog-footer">
      <?cs if:?preview.shown && !confirm_label ?>
        <button type="submit" class="button quiet leading" name="intent" value="edit"><?cs call:icon("chevron-left") ?>Back</button>
      <?cs else ?>
        <a class="button quiet leading" href="<?cs var:history_url ?>"<?cs
          if:confirm_label ?> data-dialog<?cs else ?> target="_blank" title="Opens in a new tab"<?cs /if ?>><?cs call:icon("history") ?>History</a>
      <?cs /if ?>
      <a class="button" href="<?cs var:dialog.back_url ?>" data-close>Cancel</a>
      <?cs if:?preview.shown ?>
        <button type="submit" class="button <?cs var:confirm_style ?>" name="intent" value="apply"><?cs
          if:confirm_label ?><?cs var:confirm_label ?><?cs else ?>Confirm and Apply<?cs /if ?></button>
      <?cs elif:confirm_label ?>
        <button type="submit" class="button"<?cs if:?dialog.obstacle ?> disabled<?cs /if ?>>Preview Again</button>
      <?cs else ?>
        <button type="submit" class="button primary"<?cs
          if:?dialog.blocked ?> disabled<?cs else ?> data-when-valid<?cs /if ?>>Apply Configuration</button>
      <?cs /if ?>
    </div>
  </form>
<?cs call:dialog_close() ?><?cs /def ?>

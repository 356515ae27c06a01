<?cs call:form_dialog_open(job_action.title, "") ?>
<input type="hidden" name="<?cs var:run.name ?>" value="<?cs var:run.value ?>">
<p class="verbatim">Job <strong><?cs var:job.id ?></strong> of <?cs var:job.user ?>: <?cs var:job.name ?></p>
<p><?cs var:job_action.effect ?><?cs if:?limit ?> It now has <?cs var:limit ?>.<?cs /if ?><?cs
  if:?only_lowers ?> Only an admin can raise it once the job has started.<?cs /if ?></p>
<?cs if:?job_action.takes_all_parts ?>
  <?cs call:banner("amber", "triangle-alert", "This is the first part of a heterogeneous job, so Slurm does this to every part.") ?>
<?cs elif:?job_action.takes_one_part && !?dialog.obstacle ?>
  <p>This is for one part of a heterogeneous job. The other parts are not changed.</p>
<?cs /if ?>
<?cs if:?job_action.ends_schedule ?>
  <?cs call:banner("amber", "triangle-alert", "Cancelling a scrontab entry also ends its later runs: Slurm comments out its lines.") ?>
<?cs /if ?>
<?cs if:?hint ?><?cs call:text_field(form.time_limit, "Time limit", "Time limit is required", hint) ?><?cs /if ?>
<?cs if:?form.whole_array.name ?>
  <label class="choice">
    <input type="checkbox" name="whole_array" value="yes"<?cs if:?form.whole_array.value ?> checked<?cs /if ?>>
    <span>Every task of its array</span>
  </label>
<?cs /if ?>
<?cs call:form_dialog_close(job_action.title, job_action.style) ?>

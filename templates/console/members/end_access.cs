<?cs include!"console/monitoring/macros/snapshot.cs" ?>
<?cs call:form_dialog_open(title, "") ?>
<ul class="effects">
  <li class="lost"><?cs call:icon("triangle-alert") ?><span><strong><?cs var:member.name ?></strong> can no longer log in or submit jobs.</span></li>
  <li class="lost"><?cs call:icon("triangle-alert") ?><span>Their sessions and processes on the login node end, with any <code>srun</code> or <code>salloc</code> in an open SSH session. Their <code>scrontab</code> entries stop.</span></li>
  <li><?cs call:icon("circle-check") ?><span>Their files stay, in <code><?cs var:member.home ?></code> and elsewhere.</span></li>
  <?cs if:?removes ?><li class="lost"><?cs call:icon("triangle-alert") ?><span>The account goes when their last job has ended. A new member with this login name does not get its files, unless you choose so.</span></li><?cs /if ?>
</ul>
<?cs if:?job_counts ?><p>They have <a href="<?cs var:jobs_url ?>"><?cs var:job_counts ?></a>.</p>
<?cs else ?><p>The console has seen no job of theirs in the queue.</p><?cs /if ?>
<?cs call:snapshot_note(snapshot) ?>
<?cs call:choices_open(form.jobs, "Their Jobs", "Choose what becomes of their jobs") ?>
<div class="choice-list">
  <label class="choice"><input type="radio" name="jobs" value="finish">
    <span>Let them finish<small>Batch jobs go on, and so does an <code>srun</code> that no open SSH session holds, as under <code>tmux</code>.</small></span></label>
  <label class="choice"><input type="radio" name="jobs" value="cancel">
    <span>Cancel them<small>Running and waiting jobs end now.</small></span></label>
</div>
<?cs call:choices_close(form.jobs, "") ?>
<?cs call:form_dialog_close(title, "danger") ?>

<?cs include!"console/parts/kit.cs" ?><?cs include!"console/cluster/parts/snapshot.cs" ?>
<?cs call:form_dialog_open(title, "") ?>
<ul class="effects">
  <li><strong><?cs var:member.name ?></strong> can no longer log in or submit jobs.</li>
  <li>Their sessions and processes on the login node end, and so does any <code>srun</code> or <code>salloc</code> among them.</li>
  <li>Their files stay, in <code><?cs var:member.home ?></code> and elsewhere.</li>
  <?cs if:?removes ?><li>The account goes when their last job has ended. Its uid is never given to anybody else.</li><?cs /if ?>
</ul>
<?cs if:?job_counts ?><p>They have <a href="<?cs var:jobs_url ?>"><?cs var:job_counts ?></a>.</p>
<?cs else ?><p>The console has seen no job of theirs in the queue.</p><?cs /if ?>
<?cs call:snapshot_note(snapshot) ?>
<?cs call:choices_open(form.jobs, "Their Jobs", "Choose what becomes of their jobs") ?>
<div class="choice-list">
  <label class="choice"><input type="radio" name="jobs" value="finish">
    <span>Let them finish<small>Running and waiting batch jobs go on.</small></span></label>
  <label class="choice"><input type="radio" name="jobs" value="cancel">
    <span>Cancel them<small>Running and waiting jobs end now.</small></span></label>
</div>
<?cs call:choices_close(form.jobs, "") ?>
<?cs call:form_dialog_close(title, "danger") ?>

<?cs # The running jobs that a dialog would end. It takes what `job_add_at_risk` has set. ?>
<?cs if:?at_risk.count ?>
  <div class="at-risk" id="at-risk" data-live<?cs if:?at_risk.snapshot.poll ?> data-poll="<?cs var:at_risk.snapshot.poll ?>"<?cs /if ?>>
    <?cs if:?at_risk.jobs ?>
      <p><strong><?cs if:?at_risk.can_wait ?>This waits for, or ends,<?cs else ?>This ends<?cs /if ?> <?cs var:at_risk.count ?>:</strong></p>
      <ul>
        <?cs each:job = at_risk.jobs ?>
          <li><a href="<?cs var:job.url ?>"><?cs var:job.id ?></a> <span class="job-name"><?cs var:job.name ?></span>
            <span class="muted"><?cs var:job.user ?>, <?cs var:job.elapsed ?></span></li>
        <?cs /each ?>
        <?cs if:?at_risk.others ?><li class="muted"><?cs var:at_risk.others ?></li><?cs /if ?>
      </ul>
    <?cs /if ?>
    <p class="muted"><?cs if:?at_risk.snapshot.trouble ?><?cs var:at_risk.snapshot.trouble ?>. <?cs /if ?><?cs
      if:!?at_risk.snapshot.age ?>Which jobs are running is not known.<?cs
      elif:?at_risk.jobs ?>As of <?cs call:age(at_risk.snapshot.age) ?> ago.<?cs
      elif:?at_risk.is_interactive ?>No job of srun or salloc was in the queue <?cs call:age(at_risk.snapshot.age) ?> ago.<?cs
      else ?>No job was running <?cs call:age(at_risk.snapshot.age) ?> ago.<?cs /if ?></p>
  </div>
<?cs /if ?>

<?cs call:form_dialog_open("Reboot Node: " + node.name, "") ?>
<p>It is drained, rebooted and checked. If it shows no fault it returns to service, unless a person or Slurm has drained it for another reason.</p>
<div id="reboot-jobs" data-live<?cs if:?snapshot.poll ?> data-poll="1000"<?cs /if ?>>
  <?cs if:?snapshot.trouble ?><?cs call:banner("amber", "triangle-alert", snapshot.trouble + ", so this list may be out of date.") ?><?cs /if ?>
  <?cs if:?jobs ?>
    <ul class="effects">
      <?cs each:job = jobs ?><li class="lost"><?cs call:icon("circle-alert") ?><span>Job <?cs var:job.id ?> of <?cs var:job.user ?> is in the way: <?cs var:job.name ?></span></li><?cs /each ?>
    </ul>
  <?cs elif:?snapshot.age ?><p class="muted">No job ran there <?cs call:age(snapshot.age) ?> ago.</p>
  <?cs else ?><p class="muted">Its jobs have not been read yet.</p><?cs /if ?>
</div>
<?cs call:choices_open(form.when, "If jobs run there", "") ?>
<div class="choice-list">
  <label class="choice"><input type="radio" name="when" value="wait"<?cs if:form.when.value != "now" ?> checked<?cs /if ?>>
    <span>Wait for them to end<small>You can cancel in Activity until then.</small></span></label>
  <label class="choice"><input type="radio" name="when" value="now"<?cs if:form.when.value == "now" ?> checked<?cs /if ?>>
    <span>Reboot now<small>Jobs are requeued where Slurm allows it, and cancelled otherwise.</small></span></label>
</div>
<?cs call:choices_close(form.when, "") ?>
<?cs call:form_dialog_close("Reboot Node", "danger") ?>

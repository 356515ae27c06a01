<?cs call:form_dialog_open("Auto-repair", "") ?>
<?cs call:choices_open(form.mode, "When a worker has a hardware fault, or dies", "") ?>
<div class="choice-list">
  <label class="choice"><input type="radio" name="mode" value="on"<?cs if:form.mode.value == "on" ?> checked<?cs /if ?>>
    <span>On<small>Drover drains it, requeues the jobs that were hit, reboots it or cuts its power, checks it and returns it.
      After a second hardware failure in 3 days the machine is replaced, and files on its own disks stay behind.</small></span></label>
  <label class="choice"><input type="radio" name="mode" value="ask"<?cs if:form.mode.value == "ask" ?> checked<?cs /if ?>>
    <span>Ask<small>Drover drains it, and does the rest once an admin approves. Until then the jobs that were hit may hang.</small></span></label>
  <label class="choice"><input type="radio" name="mode" value="off"<?cs if:form.mode.value == "off" ?> checked<?cs /if ?>>
    <span>Off<small>Drover only records the incident, so jobs may land on a broken GPU. Workers that are drained now stay so until
      they are resumed or their fault is gone.</small></span></label>
</div>
<?cs call:choices_close(form.mode, "") ?>
<p class="muted">The mode also applies to workers that have a fault now.</p>
<?cs call:form_dialog_close("Save", "primary") ?>

<?cs call:form_dialog_open("Auto-drain", "") ?>
<p>With auto-drain on, a worker with a hardware XID, a missing GPU or GPUs that cannot be read gets no new jobs. It
  returns after a reboot that shows no fault.</p>
<?cs if:?on ?>
  <input type="hidden" name="auto_drain" value="off">
  <p>With it off, faults are still shown, but jobs may land on a broken GPU. Workers that are drained now stay so until they are resumed or rebooted.</p>
  <?cs call:form_dialog_close("Switch off", "danger") ?>
<?cs else ?>
  <input type="hidden" name="auto_drain" value="on">
  <p>Workers that have such a fault now will be drained.</p>
  <?cs call:form_dialog_close("Switch on", "primary") ?>
<?cs /if ?>

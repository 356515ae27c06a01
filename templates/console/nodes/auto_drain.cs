<?cs call:form_dialog_open("Auto-drain", "") ?>
<p>With auto-drain on, a worker with a hardware XID, a missing GPU or GPUs that cannot be read gets no new jobs. It
  returns once the fault is gone, which after an XID takes a reboot.</p>
<?cs if:?on ?>
  <input type="hidden" name="auto_drain" value="off">
  <p>With it off, faults are still shown, but jobs may land on a broken GPU. Workers that are drained now stay so until they are resumed or their fault is gone.</p>
  <?cs call:form_dialog_close("Switch off", "danger") ?>
<?cs else ?>
  <input type="hidden" name="auto_drain" value="on">
  <p>Workers that have such a fault now will be drained.</p>
  <?cs call:form_dialog_close("Switch on", "primary") ?>
<?cs /if ?>

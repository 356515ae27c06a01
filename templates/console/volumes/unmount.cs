<?cs call:form_dialog_open("Unmount Volume", "") ?>
<input type="hidden" name="mount_path" value="<?cs var:path ?>">
<p>Unmount <?cs var:name ?> from <code><?cs var:path ?></code> on every node? Its files stay on the volume.</p>
<p class="muted">If a process uses it, or a running or waiting job has its folder, script or output there, nothing is
  unmounted and you are told which. Drover cannot see what else a job's program will open later.</p>
<?cs call:form_dialog_close("Unmount", "danger") ?>

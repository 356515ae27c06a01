<?cs call:form_dialog_open("Unmount Volume", "") ?>
<input type="hidden" name="mount_path" value="<?cs var:path ?>">
<p>Unmount <?cs var:name ?> from <code><?cs var:path ?></code> on every node? Its files stay on the volume.</p>
<p class="muted">If a process uses it on any node, nothing is unmounted and you are told which. A job that opens
  <code><?cs var:path ?></code> only later, or that is still pending, will not find its files.</p>
<?cs call:form_dialog_close("Unmount", "danger") ?>

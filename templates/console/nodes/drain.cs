<?cs call:form_dialog_open("Drain " + node.name, "") ?>
<p>Jobs that run there go on, and no new one starts. It stays drained, also through reboots, until somebody resumes it.</p>
<?cs call:text_field(form.reason, "Reason", "A reason is required", "Up to 200 characters. Slurm shows it with your name.") ?>
<?cs call:form_dialog_close("Drain", "primary") ?>

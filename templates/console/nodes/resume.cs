<?cs call:form_dialog_open("Resume " + node.name, "") ?>
<p>Slurm will start jobs on it again.</p>
<?cs if:?node.reason ?><dl class="facts"><?cs call:fact("It is out of service because", node.reason) ?></dl><?cs /if ?>
<?cs call:form_dialog_close("Resume", "primary") ?>

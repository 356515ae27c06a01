<?cs call:form_dialog_open(ask.title, "") ?>
<p><?cs var:ask.question ?></p>
<?cs if:?ask.effect ?><p class="muted"><?cs var:ask.effect ?></p><?cs /if ?>
<?cs call:form_dialog_close(ask.button, ask.style) ?>

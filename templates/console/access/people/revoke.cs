<?cs include!"console/access/people/macros/ways_in.cs" ?>
<?cs call:form_dialog_open(ask.title, "") ?>
<p><?cs var:ask.question ?></p>
<?cs if:?ask.effect ?><p class="muted"><?cs var:ask.effect ?></p><?cs /if ?>
<?cs call:ways_in_field(0) ?>
<?cs if:!?form.keep.choices && !?dialog.blocked ?><p class="muted">No root key, member or open link goes with this. If root still has a session or a copy of a key of theirs, that ends.</p><?cs /if ?>
<?cs call:form_dialog_close(ask.button, "danger") ?>

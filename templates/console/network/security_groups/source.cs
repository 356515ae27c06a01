<?cs include!"console/network/security_groups/macros/rules.cs" ?>
<?cs call:form_dialog_open("Change Source", "") ?>
<p>The rule allows <?cs var:described ?>.</p>
<?cs call:source_field() ?>
<?cs if:?allows_ssh ?><p class="muted">This rule lets SSH in. Whoever is outside the new source, and every other rule's, cannot log in.</p><?cs /if ?>
<?cs call:sharing_note() ?>
<?cs call:form_dialog_close("Change Source", "primary") ?>

<?cs include!"console/alerts/macros/alerts.cs" ?><?cs
include!"console/catalog/macros/catalog.cs" ?>
<?cs call:form_dialog_open(title, "") ?>
<?cs call:text_field(form.name, "Rule Name", "Rule name is required", "Up to 50 lowercase letters, digits and hyphens.") ?>
<?cs call:one_of_field(form.signal, "Signal", "") ?>
<?cs each:signal = form.signal.choices ?>
  <p class="hint" data-shown-by="signal" data-shown-for="<?cs var:signal.value ?>"><span class="no-js-only"><?cs
    var:signal.label ?>: </span><?cs var:signal.meaning ?> <?cs var:signal.threshold ?></p>
<?cs /each ?>
<?cs if:?measured ?>
  <fieldset data-shown-by="signal" data-shown-for="<?cs var:measured ?>">
    <legend class="visually-hidden">For a signal that is measured</legend>
    <?cs call:text_field(form.threshold, "Threshold", "", "") ?>
  </fieldset>
<?cs /if ?>
<?cs call:text_field(form.duration_minutes, "Duration in Minutes", "", "How long it must hold before the alert fires, up to 1440. Empty or 0 is at once.") ?>
<?cs call:choices_open(form.channels, "Channels", "") ?>
<?cs if:?form.channels.choices ?><?cs call:named_boxes(form.channels) ?><?cs else ?><p class="muted">This project has none yet.</p><?cs /if ?>
<?cs call:choices_close(form.channels, "Without one, its alerts show only in the console.") ?>
<?cs call:form_dialog_close("Save", "primary") ?>

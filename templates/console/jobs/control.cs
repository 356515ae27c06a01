<?cs call:form_dialog_open(control.title, "") ?>
<p class="verbatim">Job <strong><?cs var:job.id ?></strong> of <?cs var:job.user ?>: <?cs var:job.name ?></p>
<p><?cs var:control.effect ?><?cs if:?limit ?> It now has <?cs var:limit ?>.<?cs /if ?></p>
<?cs if:?hint ?><?cs call:text_field(form.time_limit, "Time limit", "Time limit is required", hint) ?><?cs /if ?>
<?cs if:?form.whole_array.name ?>
  <label class="choice">
    <input type="checkbox" name="whole_array" value="yes"<?cs if:?form.whole_array.value ?> checked<?cs /if ?>>
    <span>Every task of its array</span>
  </label>
<?cs /if ?>
<?cs call:form_dialog_close(control.title, control.style) ?>

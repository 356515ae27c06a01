<?cs def:form_tokens() ?>
  <input type="hidden" name="csrf_token" value="<?cs var:csrf_token ?>">
  <input type="hidden" name="submit_token" value="<?cs var:submit_token ?>">
  <?cs each:preview_id = preview_ids ?><input type="hidden" name="preview" value="<?cs var:preview_id ?>"><?cs /each ?>
<?cs /def ?>

<?cs # A failure that belongs to no field. ?>
<?cs def:form_failure() ?>
  <?cs if:?error.message && !?error.fields ?><?cs call:banner("red", "circle-alert", error.message) ?><?cs /if ?>
<?cs /def ?>

<?cs def:required_mark() ?><span class="required" aria-hidden="true"></span><?cs /def ?>

<?cs # `missing` is the message for an empty field, or "" where the field is optional. ?>
<?cs def:field_open(field, label, missing) ?>
  <div class="field" data-field<?cs if:missing ?> data-missing="<?cs var:missing ?>"<?cs /if ?>>
    <label for="<?cs var:field.id ?>"><?cs var:label ?><?cs if:missing ?><?cs call:required_mark() ?><?cs /if ?></label>
<?cs /def ?>

<?cs def:field_attributes(control)
  ?> id="<?cs var:control.id ?>" name="<?cs var:control.name ?>"
  aria-describedby="<?cs var:control.id ?>-error <?cs var:control.id ?>-hint"<?cs
  if:?control.error ?> aria-invalid="true"<?cs /if ?><?cs
/def ?>

<?cs def:field_messages(about, advice_text) ?>
  <p class="field-error" id="<?cs var:about.id ?>-error"><?cs var:about.error ?></p>
  <p class="hint" id="<?cs var:about.id ?>-hint"><?cs var:advice_text ?></p>
<?cs /def ?>

<?cs def:field_close(field, hint) ?><?cs call:field_messages(field, hint) ?></div><?cs /def ?>

<?cs def:text_field(field, label, missing, hint) ?>
  <?cs call:field_open(field, label, missing) ?>
  <input type="text"<?cs call:field_attributes(field) ?> value="<?cs var:field.value ?>" autocomplete="off"
         spellcheck="false"<?cs if:missing ?> required<?cs /if ?>>
  <?cs call:field_close(field, hint) ?>
<?cs /def ?>

<?cs # The fields that have a label in their table. ?>
<?cs def:labelled_fields() ?>
  <?cs each:labelled = labelled_fields ?>
    <?cs if:?labelled.is_flag ?>
      <label class="choice">
        <input type="checkbox" name="<?cs var:labelled.name ?>" value="yes"<?cs if:?labelled.value ?> checked<?cs /if ?>>
        <span><?cs var:labelled.label ?><small><?cs var:labelled.hint ?></small></span>
      </label>
    <?cs else ?><?cs call:text_field(labelled, labelled.label, labelled.missing, labelled.hint) ?><?cs /if ?>
  <?cs /each ?>
<?cs /def ?>

<?cs def:code_field(field, label, missing, hint) ?>
  <?cs call:field_open(field, label, missing) ?>
  <textarea class="mono"<?cs call:field_attributes(field) ?> rows="5" autocomplete="off" autocapitalize="none"
            spellcheck="false"<?cs if:missing ?> required<?cs /if ?>>
<?cs var:field.value ?></textarea>
  <?cs call:field_close(field, hint) ?>
<?cs /def ?>

<?cs def:password_field(field, label, purpose, hint) ?>
  <?cs call:field_open(field, label, "") ?>
  <input type="password"<?cs call:field_attributes(field) ?> autocomplete="<?cs var:purpose ?>" required>
  <?cs call:field_close(field, hint) ?>
<?cs /def ?>

<?cs def:stepper_open(step_what) ?>
  <div class="stepper">
    <button type="button" class="button square js-only" data-step="-1" aria-label="Fewer <?cs var:step_what ?>"><?cs
      call:icon("minus") ?></button>
<?cs /def ?>
<?cs def:stepper_close(step_what) ?>
    <button type="button" class="button square js-only" data-step="1" aria-label="More <?cs var:step_what ?>"><?cs
      call:icon("plus") ?></button>
  </div>
<?cs /def ?>

<?cs # A group of radio buttons or check boxes. With `missing`, at least one must be chosen. ?>
<?cs def:choices_open(field, label, missing) ?>
  <fieldset class="field" aria-describedby="<?cs var:field.id ?>-error <?cs var:field.id ?>-hint" data-field<?cs
    if:missing ?> data-missing="<?cs var:missing ?>"<?cs /if ?>>
    <legend><?cs var:label ?><?cs if:missing ?><?cs call:required_mark() ?><?cs /if ?></legend>
<?cs /def ?>
<?cs def:choices_close(field, hint) ?><?cs call:field_messages(field, hint) ?></fieldset><?cs /def ?>

<?cs def:choice_attributes(group, option)
  ?> name="<?cs var:group.name ?>" value="<?cs var:option.value ?>"<?cs
  if:?option.chosen ?> checked<?cs /if ?><?cs if:?option.disabled ?> disabled<?cs /if ?><?cs
/def ?>

<?cs def:acknowledgement(field, statement) ?>
  <div class="field" data-field data-missing="Tick the box to confirm">
    <label class="choice">
      <input type="checkbox"<?cs call:field_attributes(field) ?> value="yes" required<?cs if:?field.value ?> checked<?cs /if ?>>
      <span><?cs var:statement ?></span>
    </label>
  <?cs call:field_close(field, "") ?>
<?cs /def ?>

<?cs def:key_choices_open(keys) ?>
<?cs call:choices_open(keys, "SSH Keys", "Please select at least one SSH key") ?>
<div class="choice-list">
  <?cs each:key = keys.choices ?>
    <label class="choice">
      <input type="checkbox"<?cs call:choice_attributes(keys, key) ?>>
      <span><strong><?cs var:key.value ?></strong> <small class="mono"><?cs var:key.fingerprint ?></small></span>
      <small><?cs var:key.owner ?></small>
    </label>
  <?cs /each ?>
</div>
<?cs /def ?>

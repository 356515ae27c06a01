<?cs include!"console/catalog/macros/catalog.cs" ?>
<?cs call:form_dialog_open(title, "") ?>
<?cs if:?dependents ?>
  <?cs call:banner_open("blue", "info") ?>
  <p>In use by <?cs var:dependents ?>, so what they are built on cannot be changed. Duplicate it instead.</p>
  <?cs call:banner_close() ?>
<?cs /if ?>
<?cs each:item = controls ?>
  <?cs if:?item.shown_by ?><fieldset data-shown-by="<?cs var:item.shown_by ?>" data-shown-for="<?cs var:item.shown_for ?>"><?cs /if ?>
  <?cs if:item.control == "locked" ?>
    <div class="field locked-field">
      <span class="caption"><?cs var:item.label ?></span>
      <span class="muted"><?cs call:or_dash(item.value) ?></span>
      <input type="hidden" name="<?cs var:item.name ?>" value="<?cs var:item.value ?>">
      <p class="field-error" id="<?cs var:item.id ?>-error"><?cs var:item.error ?></p>
    </div>
  <?cs elif:item.control == "select" ?><?cs call:one_of_field(item, item.label, item.hint) ?>
  <?cs elif:item.control == "boxes" ?><?cs call:boxes_field(item, item.label, item.missing, item.hint) ?>
  <?cs elif:item.control == "code" ?><?cs call:code_field(item, item.label, item.missing, item.hint) ?>
  <?cs elif:item.control == "flag" ?>
    <div class="field" data-field>
      <label class="choice">
        <input type="checkbox"<?cs call:field_attributes(item) ?> value="yes"<?cs if:?item.value ?> checked<?cs /if ?>>
        <span><?cs var:item.label ?></span>
      </label>
    <?cs call:field_close(item, item.hint) ?>
  <?cs else ?><?cs call:text_field(item, item.label, item.missing, item.hint) ?>
  <?cs /if ?>
  <?cs if:?item.shown_by ?></fieldset><?cs /if ?>
<?cs /each ?>
<?cs if:?sources.names ?>
  <div class="field locked-field">
    <span class="caption">Package sources</span>
    <span class="muted"><?cs var:sources.names ?></span>
    <?cs if:?sources.like ?><input type="hidden" name="like" value="<?cs var:sources.like ?>"><?cs /if ?>
    <p class="field-error"><?cs var:sources.error ?></p>
  </div>
<?cs /if ?>
<?cs call:form_dialog_close(submit, "primary") ?>

<?cs # A tab's own buttons go between `catalog_open` and `catalog_tabs`. ?>
<?cs def:catalog_open() ?><?cs call:page_open("Catalog") ?>
  <?cs call:header_open("Catalog", "What every project's clusters are made from.") ?>
  <?cs call:link_button("/catalog/import", "Import", "upload", "") ?>
  <?cs call:link_button("/catalog/export", "Export", "download", "") ?>
<?cs /def ?>
<?cs def:catalog_tabs() ?><?cs call:header_close() ?><?cs call:tab_row(tabs, "Catalog") ?><?cs /def ?>

<?cs def:row_button(row_url, row_verb, row_name, row_icon) ?>
  <?cs if:?row_url ?>
    <a class="button quiet square" href="<?cs var:row_url ?>" aria-label="<?cs var:row_verb ?> <?cs var:row_name ?>"
       title="<?cs var:row_verb ?>" data-dialog><?cs call:icon(row_icon) ?></a>
  <?cs /if ?>
<?cs /def ?>

<?cs def:entry_buttons(listed) ?>
  <?cs call:row_button(listed.edit_url, "Edit", listed.name, "pencil") ?>
  <?cs call:row_button(listed.copy_url, "Duplicate", listed.name, "copy") ?>
  <?cs call:row_button(listed.remove_url, "Remove", listed.name, "trash-2") ?>
<?cs /def ?>

<?cs def:one_of_field(one_of, one_of_label, one_of_hint) ?>
  <?cs call:field_open(one_of, one_of_label, "Please select one") ?>
  <select<?cs call:field_attributes(one_of) ?>>
    <?cs each:offered = one_of.choices ?>
      <option value="<?cs var:offered.value ?>"<?cs if:?offered.chosen ?> selected<?cs /if ?>><?cs var:offered.label ?></option>
    <?cs /each ?>
  </select>
  <?cs call:field_close(one_of, one_of_hint) ?>
<?cs /def ?>

<?cs def:boxes_field(boxes, boxes_label, boxes_missing, boxes_hint) ?>
  <?cs call:choices_open(boxes, boxes_label, boxes_missing) ?>
  <div class="choice-list">
    <?cs each:box = boxes.choices ?>
      <label class="choice"><input type="checkbox"<?cs call:choice_attributes(boxes, box) ?>><span><?cs
        if:?box.label ?><?cs var:box.label ?><?cs else ?><?cs var:box.value ?><?cs /if ?></span></label>
    <?cs /each ?>
  </div>
  <?cs call:choices_close(boxes, boxes_hint) ?>
<?cs /def ?>

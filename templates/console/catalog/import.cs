<?cs call:page_open("Import a Catalog") ?><?cs call:back_link("/catalog", "Catalog") ?>
<?cs call:header_open("Import a Catalog", "Adds the file's entries and updates those of the same name. It removes nothing.") ?><?cs call:header_close() ?>
<?cs call:form_failure() ?>
<?cs if:?error.fields ?>
  <?cs call:banner_open("red", "circle-alert") ?>
  <p>Nothing was changed. Mend these faults:</p>
  <ul class="effects">
    <?cs each:fault = error.fields ?><li><code><?cs var:fault.field ?></code> <?cs var:fault.message ?></li><?cs /each ?>
  </ul>
  <?cs call:banner_close() ?>
<?cs /if ?>
<?cs # One form, so that a confirmation sends the text that is on the screen. ?>
<form class="stack" method="post" action="/catalog/import" enctype="multipart/form-data">
<?cs call:form_tokens() ?>
<?cs if:?changes ?>
  <div class="card">
    <h2 class="card-title">Nothing is changed yet</h2>
    <?cs call:table_open("Changes") ?>
    <?cs each:change = changes ?>
      <tr>
        <th scope="row"><?cs var:change.name ?></th>
        <td><?cs var:change.kind ?></td>
        <td><span class="remark"><?cs if:?change.changed ?>Changes <?cs var:change.changed ?><?cs else ?>New<?cs /if ?></span></td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
    <div class="card-body buttons">
      <button type="submit" class="button primary" name="intent" value="apply">Apply Changes</button>
      <span class="muted">Entries that are the same already: <?cs var:unchanged ?></span>
    </div>
  </div>
<?cs elif:?unchanged ?><?cs call:banner("green", "circle-check", "The catalog already has all that is in this file.") ?>
<?cs /if ?>
<div class="card card-body stack catalog-file">
  <?cs call:field_open(form.upload, "Upload a file", "") ?>
  <input type="file" class="file-input"<?cs call:field_attributes(form.upload) ?> accept=".json,application/json">
  <?cs call:field_close(form.upload, "JSON of up to 900 KiB, as Export writes it. A chosen file goes before the text below.") ?>
  <?cs call:code_field(form.text, "Or paste it", "", "") ?>
  <div class="buttons"><button type="submit" class="button<?cs if:!?changes ?> primary<?cs /if ?>">Preview</button></div>
</div>
</form>
<?cs call:page_close() ?>

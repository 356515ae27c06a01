<?cs include!"console/catalog/macros/catalog.cs" ?>
<?cs call:page_open("Files of " + name) ?><?cs call:back_link("/catalog/images", "Images") ?>
<?cs call:header_open("Files of " + name, "Packages that are installed along with the version's own list.") ?><?cs call:header_close() ?>
<?cs if:?obstacle ?><?cs call:banner("amber", "triangle-alert", obstacle) ?><?cs /if ?>
<div class="card">
  <?cs if:?files ?>
    <?cs call:table_open("Files") ?>
    <?cs each:file = files ?>
      <tr>
        <th scope="row"><?cs var:file.name ?> <small class="below mono">SHA-256 <?cs var:file.sha256 ?></small></th>
        <td class="number"><?cs var:file.size ?></td>
        <td><?cs call:time(file.added_at) ?></td>
        <td class="center"><?cs if:!?obstacle ?><?cs call:row_button(file.remove_url, "Remove", file.name, "trash-2") ?><?cs /if ?></td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  <?cs else ?>
    <?cs call:empty_open("package", "No files yet") ?><p>Add what the machines' package sources lack.</p><?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs if:!?obstacle ?>
  <form class="card card-body stack" method="post" action="<?cs var:url ?>" enctype="multipart/form-data">
    <?cs call:form_tokens() ?>
    <?cs call:field_open(form.file, "Package", "Please choose a .deb file") ?>
    <input type="file" class="file-input"<?cs call:field_attributes(form.file) ?> accept=".deb" required>
    <?cs call:field_close(form.file, limits) ?>
    <div class="buttons"><button type="submit" class="button primary"><?cs call:icon("upload") ?>Upload</button></div>
  </form>
<?cs /if ?>
<?cs call:page_close() ?>

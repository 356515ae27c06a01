<?cs include!"console/catalog/macros/catalog.cs" ?>
<?cs call:page_open("Package Sources of " + name) ?><?cs call:back_link("/catalog/images", "Images") ?>
<?cs call:header_open("Package Sources of " + name, "Where machines find the packages that their own sources lack.") ?>
  <?cs if:?edited ?><?cs call:link_button(url + "?source=", "Add Source", "plus", "") ?><?cs /if ?>
<?cs call:header_close() ?>
<?cs if:?is_local ?>
  <?cs call:banner("amber", "triangle-alert", "Local nodes cannot take package sources. Add a version that is for the pool provider only.") ?>
<?cs elif:?refusal ?><?cs call:banner("red", "triangle-alert", refusal) ?>
<?cs elif:?dependents ?>
  <?cs call:banner("blue", "info", "In use by " + dependents + ". A change counts the next time that a machine installs packages.") ?>
<?cs /if ?>
<div class="card">
  <?cs if:?sources ?>
    <div class="wraps-rows">
    <?cs call:table_open("Package sources") ?>
    <?cs each:source = sources ?>
      <tr>
        <th scope="row"><?cs var:source.name ?> <small class="below mono"><?cs var:source.url ?></small></th>
        <td class="mono"><?cs var:source.suite ?></td>
        <td>
          <?cs each:fingerprint = source.fingerprints ?><small class="mono"><?cs var:fingerprint ?></small><?cs /each ?>
          <?cs if:!?source.fingerprints ?><span class="pill amber"><?cs call:icon("triangle-alert") ?>No key yet</span><?cs /if ?>
        </td>
        <td class="center entry-actions">
          <a class="button quiet square" href="<?cs var:source.edit_url ?>" aria-label="Edit <?cs var:source.name ?>" title="Edit"><?cs call:icon("pencil") ?></a>
          <?cs call:row_button(source.remove_url, "Remove", source.name, "trash-2") ?>
        </td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
    </div>
  <?cs else ?>
    <?cs call:empty_open("package", "No package sources") ?><p>Machines install from their own, or from their site's mirror.</p><?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs if:!?is_local ?>
  <form class="card" method="post" action="<?cs var:url ?>" enctype="multipart/form-data" data-validate>
    <h2 class="card-title"><?cs if:?edited ?>Edit <?cs var:edited ?><?cs else ?>New Source<?cs /if ?></h2>
    <div class="card-body stack">
      <?cs call:form_tokens() ?>
      <input type="hidden" name="source" value="<?cs var:edited ?>">
      <?cs call:text_field(form["name"], "Name", "Name is required", "") ?>
      <?cs call:text_field(form.url, "URL", "", form.url.hint) ?>
      <?cs call:text_field(form.suite, "Suite", "", form.suite.hint) ?>
      <?cs call:text_field(form.components, "Components", "", form.components.hint) ?>
      <?cs call:code_field(form.key, "Signing key", "", form.key.hint) ?>
      <?cs call:field_open(form.key_file, "Or the key's file", "") ?>
      <input type="file" class="file-input"<?cs call:field_attributes(form.key_file) ?>>
      <?cs call:field_close(form.key_file, "Armoured or binary, like .pub, .asc or .gpg. Afterwards, compare the fingerprint with the publisher's.") ?>
      <div class="buttons"><button type="submit" class="button primary">Save</button></div>
    </div>
  </form>
<?cs /if ?>
<?cs call:page_close() ?>

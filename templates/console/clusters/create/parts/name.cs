<section class="card" id="section-name">
  <div class="card-body">
    <?cs call:field_open(form.name, "Cluster Name", "Cluster name is required") ?>
    <input type="text"<?cs call:field_attributes(form.name) ?> value="<?cs var:form.name.value ?>" required
           pattern="\s*[a-z]([a-z0-9\-]{0,<?cs var:#form.name.limit - 2 ?>}[a-z0-9])?\s*" data-mismatch="Invalid name format"
           autocapitalize="none" spellcheck="false">
    <?cs call:field_close(form.name, "Up to " + form.name.limit + " lowercase letters, digits and hyphens. Start with a letter; do not end in a hyphen.") ?>
  </div>
</section>

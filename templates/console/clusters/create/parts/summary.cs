<?cs def:summary_row(summary_label, summary_field) ?>
  <div><dt><?cs var:summary_label ?></dt><dd data-mirror="<?cs var:summary_field ?>"></dd></div>
<?cs /def ?>
<div class="card summary">
  <h2 class="card-title js-only">Summary</h2>
  <div class="card-body stack">
    <dl class="js-only">
      <?cs call:summary_row("Name", "name") ?>
      <?cs call:summary_row("Image", "image") ?>
      <?cs call:summary_row("Plan", "plan") ?>
      <?cs call:summary_row("Workers", "workers") ?>
      <?cs call:summary_row("Pricing", "term") ?>
      <div><dt>SSH Keys</dt><dd data-mirror="ssh_keys" data-met-by="new_key_text" data-label="the new key"></dd></div>
      <?cs call:summary_row("Storage", "volumes") ?>
      <?cs call:summary_row("Security Group", "security_groups") ?>
    </dl>
    <ul class="outstanding" aria-label="Still needed" data-outstanding></ul>
    <button type="submit" class="button primary" data-when-valid>Create Training Cluster</button>
  </div>
</div>

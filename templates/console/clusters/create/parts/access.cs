<?cs call:section_open("section-access", "Access", "key-round") ?>
<div data-met-by="new_key_text">
<?cs call:key_choices_open(form.ssh_keys) ?>
<?cs if:?form.ssh_keys.choices ?>
  <?cs call:choices_close(form.ssh_keys, "The chosen keys log in as root on the login node.") ?>
<?cs else ?>
  <?cs call:choices_close(form.ssh_keys, "This project has no key yet. Add one here to log in as root on the login node.") ?>
<?cs /if ?>
</div>
<?cs if:?key_added ?><p class="visually-hidden" role="status">The key was added and selected.</p><?cs /if ?>
<div data-shown-when-single="ssh_keys"<?cs if:!?form.ssh_keys.single ?> hidden<?cs /if ?>>
  <?cs call:banner("blue", "info", "Consider a second key, so that losing one does not lock you out.") ?>
</div>
<details class="inset"<?cs if:?new_key_open ?> open<?cs /if ?>>
  <summary id="new-key"><?cs call:icon("plus") ?>Add a new key</summary>
  <div class="stack" data-enter-presses="add-key">
    <?cs call:key_fields(form.new_key_name, form.new_key_text, "", "") ?>
    <div class="buttons">
      <button type="submit" class="button" id="add-key" name="intent" value="add-key"
              formaction="<?cs var:url ?>#section-access" data-updates="section-access">Add Key</button>
    </div>
  </div>
</details>
<?cs call:section_close() ?>

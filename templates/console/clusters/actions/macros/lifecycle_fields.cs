<?cs include!"console/kit/macros/script_field.cs" ?>
<?cs def:lifecycle_choice(choice, choice_label, choice_hint) ?>
  <div class="field">
    <label class="choice">
      <input type="checkbox"<?cs call:field_attributes(choice) ?> value="yes"<?cs if:?choice.value ?> checked<?cs /if ?>>
      <span><?cs var:choice_label ?></span>
    </label>
  <?cs call:field_close(choice, choice_hint) ?>
<?cs /def ?>

<?cs def:lifecycle_fields() ?>
  <?cs call:script_field(form.lifecycle_script, "Lifecycle Script", "Empty it to remove the script.") ?>
  <?cs call:lifecycle_choice(form.skip_lifecycle_script, "Skip it", "The script is kept, and runs on no node until you clear this.") ?>
  <?cs call:lifecycle_choice(form.rerun_lifecycle_script, "Run it again where it has succeeded", "Otherwise those nodes are left as they are, even if you change the script.") ?>
<?cs /def ?>

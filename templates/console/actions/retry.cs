<?cs include!"console/parts/script_field.cs" ?>
<?cs include!"console/configure/parts/fields.cs" ?>
<?cs if:?has_script || ?slurm.tab ?><?cs call:form_dialog_open("Retry", "wide") ?><?cs else ?><?cs call:form_dialog_open("Retry", "") ?><?cs /if ?>
<p>Run the creation of <strong><?cs var:cluster.name ?></strong> again, with the same settings?</p>
<?cs if:?has_script ?>
  <?cs call:script_field(form.lifecycle_script, "Lifecycle Script", "Correct it here, or empty it to go on without one.") ?>
  <div class="field">
    <label class="choice">
      <input type="checkbox"<?cs call:field_attributes(form.rerun_lifecycle_script) ?> value="yes"<?cs
        if:?form.rerun_lifecycle_script.value ?> checked<?cs /if ?>>
      <span>Run it again where it has succeeded</span>
    </label>
  <?cs call:field_close(form.rerun_lifecycle_script, "Otherwise those nodes are left as they are, even if you change the script.") ?>
<?cs /if ?>
<?cs if:?slurm.tab ?>
  <h2>Slurm Configuration</h2>
  <?cs call:slurm_editor_open() ?><?cs call:slurm_editor_close() ?>
<?cs /if ?>
<?cs call:form_dialog_close("Retry", "primary") ?>

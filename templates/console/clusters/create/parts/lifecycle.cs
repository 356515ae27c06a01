<fieldset class="field" id="section-lifecycle">
  <legend>Lifecycle Script</legend>
  <div class="stack">
    <p class="hint">Runs once as root on every node, also on workers added later, after the volumes are mounted and before
      the node takes jobs. It has <?cs var:form.lifecycle_script.minutes ?> minutes.</p>
    <?cs call:banner("blue", "info", "The script and its output are stored encrypted. Admins and root on the nodes can read both, and clones copy the script.") ?>
    <details class="inset"<?cs if:?form.lifecycle_script.in_use ?> open<?cs /if ?>>
      <summary><?cs call:icon("file-code") ?>Add Script</summary>
      <div><?cs call:script_field(form.lifecycle_script, "Script", "Leave it empty for no script.") ?></div>
    </details>
    <?cs call:field_open(form.lifecycle_file, "Upload Script", "") ?>
    <div class="buttons">
      <input type="file"<?cs call:field_attributes(form.lifecycle_file) ?> accept=".sh,.py" data-change-presses="load-script">
      <button type="submit" class="button no-js-only" id="load-script" name="intent" value="load-script"
              formaction="<?cs var:url ?>#section-lifecycle" data-updates="section-lifecycle">Show the File</button>
    </div>
    <?cs call:field_close(form.lifecycle_file, "A .sh or .py file, which replaces the text under Add Script.") ?>
  </div>
</fieldset>

<?cs include!"console/clusters/macros/tab.cs" ?><?cs include!"console/checks/macros/checks.cs" ?>
<?cs call:form_dialog_open("Run Checks", "") ?>
<?cs if:!?dialog.blocked ?>
  <input type="hidden" name="intent" value="review">
  <?cs call:check_levels(form.level) ?>
  <?cs call:choices_open(form.nodes, "Workers", "") ?>
  <div class="choice-list">
    <?cs each:worker = form.nodes.choices ?>
      <label class="choice">
        <input type="checkbox"<?cs call:choice_attributes(form.nodes, worker) ?>>
        <span><strong><?cs var:worker.value ?></strong><?cs if:?worker.reason ?> <small><?cs var:worker.reason ?></small><?cs /if ?></span>
        <small><?cs var:worker.state ?></small>
      </label>
    <?cs /each ?>
  </div>
  <?cs call:choices_close(form.nodes, "Pick none to check all that are idle.") ?>
<?cs /if ?>
<?cs call:form_dialog_close("Continue", "primary") ?>

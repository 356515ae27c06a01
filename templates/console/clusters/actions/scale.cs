<?cs call:form_dialog_open("Scale pool: " + cluster.name, "") ?>
<?cs if:!?dialog.blocked ?>
  <input type="hidden" name="intent" value="review">
  <p>It has <strong><?cs var:size ?></strong>.</p>
  <?cs call:choices_open(form.direction, "Direction", "") ?>
  <div class="choice-cards">
    <label class="choice"><input type="radio" name="direction" value="up"<?cs if:!?form.direction.down ?> checked<?cs /if ?>>
      <span><strong>Scale up</strong><small>Nothing restarts.</small></span></label>
    <label class="choice"><input type="radio" name="direction" value="down"<?cs if:?form.direction.down ?> checked<?cs /if ?>>
      <span><strong>Scale down</strong><small>Idle workers go first.</small></span></label>
  </div>
  <?cs call:choices_close(form.direction, "") ?>
  <?cs call:field_open(form.count, "By how many workers", "Enter a number of workers") ?>
  <?cs call:stepper_open("workers") ?>
  <input type="number"<?cs call:field_attributes(form.count) ?> value="<?cs var:form.count.value ?>" min="1" required
         data-too-low="Enter 1 or more">
  <?cs call:stepper_close("workers") ?>
  <?cs call:field_close(form.count, "The next page shows the price, and any jobs in the way.") ?>
  <fieldset class="scale-picks" data-shown-by="direction" data-shown-for="down">
    <?cs call:choices_open(form.remove, "Or pick the workers to remove", "") ?>
    <div class="choice-list">
      <?cs each:worker = form.remove.choices ?>
        <label class="choice">
          <input type="checkbox"<?cs call:choice_attributes(form.remove, worker) ?>>
          <span><strong><?cs var:worker.value ?></strong><?cs if:?worker.reason ?> <small><?cs var:worker.reason ?></small><?cs /if ?></span>
          <small><?cs var:worker.state ?></small>
        </label>
      <?cs /each ?>
    </div>
    <?cs if:?snapshot.age ?>
      <?cs call:choices_close(form.remove, "For a scale-down; picks count in place of the number. States are " + snapshot.age + " old.") ?>
    <?cs else ?>
      <?cs call:choices_close(form.remove, "For a scale-down; picks count in place of the number.") ?>
    <?cs /if ?>
  </fieldset>
<?cs /if ?>
<?cs call:form_dialog_close("Continue", "primary") ?>

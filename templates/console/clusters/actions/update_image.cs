<?cs call:form_dialog_open("Update Image: " + cluster.name, "") ?>
<input type="hidden" name="intent" value="review">
<?cs if:?backlog ?><?cs call:banner("blue", "info", backlog + " Choose the unfinished version to go on, or the current one to go back.") ?><?cs /if ?>
<?cs call:choices_open(form.image, "Image Version", "Please select an image version") ?>
<div class="choice-list"<?cs if:?dialog.blocked ?> tabindex="0"<?cs /if ?>>
  <?cs each:version = form.image.choices ?>
    <label class="choice">
      <input type="radio"<?cs call:choice_attributes(form.image, version) ?> required>
      <span>
        <strong><?cs var:version.value ?></strong>
        <small><?cs if:?version.obstacle ?><?cs var:version.obstacle ?>.<?cs else ?><?cs var:version.family ?><?cs /if ?></small>
        <small>Slurm <?cs var:version.slurm ?><?cs if:?version.past_support ?>, past upstream support<?cs /if ?>. <?cs var:version.other_slurm ?> <?cs var:version.notes ?></small>
      </span>
      <?cs if:?version.current ?><span class="tag">Current</span><?cs /if ?>
      <?cs if:?version.unfinished ?><span class="tag">Unfinished</span><?cs /if ?>
      <?cs if:?version.latest ?><span class="tag">Latest</span><?cs /if ?>
      <?cs if:?version.opt_in ?><span class="tag">Opt-in</span><?cs /if ?>
      <?cs if:?version.untested ?><span class="tag">Untested</span><?cs /if ?>
    </label>
  <?cs /each ?>
</div>
<?cs call:choices_close(form.image, "The next page says what restarts, and which jobs are in the way.") ?>
<?cs call:form_dialog_close("Continue", "primary") ?>

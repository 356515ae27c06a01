<?cs call:section_open("section-image", "Image", "disc-3") ?>
<fieldset class="field js-only">
  <legend>Family</legend>
  <div class="choice-cards">
    <?cs each:family = form.image.families ?>
      <label class="choice">
        <input type="radio" name="image_family" value="<?cs var:family.value ?>"<?cs if:?family.chosen ?> checked<?cs /if ?>>
        <span><strong><?cs var:family.title ?></strong> <small><?cs var:family.description ?></small></span>
      </label>
    <?cs /each ?>
  </div>
</fieldset>
<?cs call:field_open(form.image, "Version", "Please select an image") ?>
<div class="input-row">
  <select<?cs call:field_attributes(form.image) ?>>
    <?cs each:family = form.image.families ?>
      <optgroup label="<?cs var:family.title ?>" data-shown-by="image_family" data-shown-for="<?cs var:family.value ?>">
        <?cs each:version = family.choices ?>
          <option value="<?cs var:version.value ?>"<?cs if:?version.chosen ?> selected<?cs /if ?>><?cs
            var:version.value ?><?cs if:?version.latest ?> (Latest)<?cs /if ?></option>
        <?cs /each ?>
      </optgroup>
    <?cs /each ?>
  </select>
  <button type="submit" class="button square" id="refresh-images" name="intent" value="refresh"
          formaction="<?cs var:url ?>#section-image" data-updates="section-image" aria-label="Refresh images"
          title="Refresh images"><?cs call:icon("refresh-cw") ?></button>
</div>
<?cs call:field_close(form.image, "") ?>
<?cs call:section_close() ?>

<?cs call:section_open("section-image", "Image", "disc-3") ?>
<fieldset class="field js-only">
  <legend>Family</legend>
  <div class="choice-cards" data-keeps-choice>
    <?cs each:family = form.image.families ?>
      <fieldset<?cs call:for_offers(family) ?>>
        <legend class="visually-hidden">Image family</legend>
        <label class="choice">
          <input type="radio" name="image_family" value="<?cs var:family.value ?>"<?cs if:?family.chosen ?> checked<?cs /if ?>>
          <span><strong><?cs var:family.title ?></strong> <small><?cs var:family.description ?></small></span>
        </label>
      </fieldset>
    <?cs /each ?>
  </div>
</fieldset>
<?cs call:field_open(form.image, "Version", "Please select an image") ?>
<div class="input-row">
  <select<?cs call:field_attributes(form.image) ?>>
    <?cs each:family = form.image.families ?>
      <optgroup label="<?cs var:family.title ?>" data-shown-by="image_family" data-shown-for="<?cs var:family.value ?>">
        <?cs each:version = family.choices ?>
          <option value="<?cs var:version.value ?>"<?cs call:for_offers(version) ?><?cs if:?version.chosen ?> selected<?cs /if ?>><?cs
            var:version.value ?><?cs if:?version.opt_in ?> (opt-in)<?cs elif:?version.latest ?> (Latest)<?cs /if ?><?cs if:?version.untested ?> (untested)<?cs /if ?><?cs
            if:?version.other_slurm ?> (has Slurm <?cs var:version.slurm ?>)<?cs /if ?><?cs if:?version.past_support ?> (past support)<?cs /if ?><?cs
            if:?version.lack ?> (not ready)<?cs /if ?></option>
        <?cs /each ?>
      </optgroup>
    <?cs /each ?>
  </select>
  <button type="submit" class="button square" id="refresh-images" name="intent" value="refresh"
          formaction="<?cs var:url ?>#section-image" data-updates="section-image" aria-label="Refresh images"
          title="Refresh images"><?cs call:icon("refresh-cw") ?></button>
</div>
<?cs call:field_close(form.image, "Only images that suit the chosen plan are offered.") ?>
<?cs each:family = form.image.families ?><?cs each:version = family.choices ?>
  <?cs if:?version.lack || ?version.untested || ?version.notes || ?version.caches || ?version.other_slurm || ?version.past_support ?>
    <div data-shown-by="image" data-shown-for="<?cs var:version.value ?>"<?cs if:!?version.chosen ?> hidden<?cs /if ?>>
      <?cs if:?version.lack || ?version.untested || ?version.other_slurm ?><?cs call:banner_open("amber", "triangle-alert") ?>
      <?cs else ?><?cs call:banner_open("blue", "info") ?><?cs /if ?>
      <?cs if:?version.lack ?><p><?cs var:version.lack ?></p><?cs /if ?>
      <?cs if:?version.untested ?><p><?cs var:version.value ?> is untested: nobody has run it yet. <?cs var:version.notes ?></p>
      <?cs elif:?version.notes ?><p><?cs var:version.notes ?></p><?cs /if ?>
      <?cs if:?version.caches ?><p><?cs var:version.caches ?></p><?cs /if ?>
      <?cs if:?version.other_slurm || ?version.past_support ?><p><?cs var:version.other_slurm ?> <?cs var:version.past_support ?></p><?cs /if ?>
      <?cs call:banner_close() ?>
    </div>
  <?cs /if ?>
<?cs /each ?><?cs /each ?>
<details class="inset"<?cs if:form.packages.value || ?form.packages.error ?> open<?cs /if ?>>
  <summary><?cs call:icon("package") ?>Add Packages</summary>
  <div><?cs include!"console/clusters/actions/parts/packages.cs" ?></div>
</details>
<?cs call:section_close() ?>

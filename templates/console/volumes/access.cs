<?cs include!"console/catalog/macros/catalog.cs" ?>
<?cs call:form_dialog_open("Who May Write to " + name, "") ?>
<?cs call:choices_open(form.writers, "Writers", "Please select one") ?>
<div class="choice-list">
  <?cs each:who = form.writers.choices ?>
    <label class="choice"><input type="radio"<?cs call:choice_attributes(form.writers, who) ?>>
      <span><?cs var:who.label ?><?cs if:?who.disabled ?> <small class="choice-remark"><?cs var:who.disabled ?></small><?cs /if ?></span></label>
  <?cs /each ?>
</div>
<?cs if:?is_dataset ?><?cs call:choices_close(form.writers, "They can add files only where the dataset is mounted for filling.") ?>
<?cs elif:?is_local ?><?cs call:choices_close(form.writers, "They can add files and folders at the top of the volume, and remove only their own.") ?>
<?cs else ?><?cs call:choices_close(form.writers, "They can add files and folders in the volume's folder common, and remove only their own.") ?><?cs /if ?>
<?cs if:?form.group.choices ?>
  <fieldset data-shown-by="writers" data-shown-for="group">
    <legend class="visually-hidden">For one group</legend><?cs call:one_of_field(form.group, "Group", "") ?>
  </fieldset>
<?cs /if ?>
<?cs if:!?is_dataset ?>
  <label class="choice">
    <input type="checkbox" name="group_folders" value="yes"<?cs if:?group_folders ?> checked<?cs /if ?>>
    <span>Give each group a folder <small class="choice-remark">It is groups/NAME, and only that group can enter it. Folders that exist always stay.</small></span>
  </label>
<?cs /if ?>
<p class="muted">This holds for every cluster that mounts the volume. Files keep their owners, and people can go on writing in
  their own folders. A running job that loses the right can no longer make new files directly in that folder.</p>
<?cs call:form_dialog_close("Save", "primary") ?>

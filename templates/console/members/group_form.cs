<?cs def:shown(field) ?><input type="hidden" name="shown_<?cs var:field.name ?>" value="<?cs var:field.shown ?>"><?cs /def ?>
<?cs if:?group ?><?cs call:form_dialog_open("Edit " + group, "") ?>
  <?cs call:shown(form.fair_share) ?><?cs call:shown(form.gpu_cap) ?><?cs call:shown(form.job_cap) ?><?cs call:shown(form.time_limit) ?>
  <?cs if:?has_values_by_hand ?><p>Root has set some of these with <code>sacctmgr</code>. Only what you change here is written.</p><?cs /if ?>
<?cs else ?><?cs call:form_dialog_open("Create Group", "") ?>
  <?cs call:text_field(form.name, "Group Name", "A group name is required", "Up to 32 characters. It cannot be changed later.") ?>
<?cs /if ?>
<?cs call:text_field(form.fair_share, "Fair-Share Weight", "",
                     "When jobs wait, a group with twice the weight is due twice the use. Empty is 1.") ?>
<?cs call:text_field(form.gpu_cap, "GPU Cap", "", "GPUs that the group may use at once; further jobs wait. Empty is no limit.") ?>
<?cs call:text_field(form.job_cap, "Job Cap", "", "Jobs that the group may run at once. Empty is no limit.") ?>
<?cs call:text_field(form.time_limit, "Time Limit", "", "For each job. " + time_hint + ".") ?>
<?cs if:?group ?><?cs call:banner("blue", "info", "Running jobs go on. A waiting job that asks for more than a new limit does not start.") ?>
  <?cs call:form_dialog_close("Save", "primary") ?>
<?cs else ?>
  <div class="field" data-field>
    <label class="choice">
      <input type="checkbox"<?cs call:field_attributes(form.inherit_files) ?> value="yes"<?cs if:?form.inherit_files.value ?> checked<?cs /if ?>>
      <span>Inherit the files of a deleted group that had this name<small>Otherwise it gets a new gid and empty folders.</small></span>
    </label>
  <?cs call:field_close(form.inherit_files, "") ?>
  <?cs call:form_dialog_close("Create Group", "primary") ?><?cs /if ?>

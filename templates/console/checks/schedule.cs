<?cs include!"console/clusters/macros/tab.cs" ?><?cs include!"console/checks/macros/checks.cs" ?>
<?cs call:form_dialog_open("Schedule Checks", "") ?>
<p>A worker that is due is checked once it is idle. At levels 2 and 3 the check gives way to any job that wants it.</p>
<?cs call:field_open(form.every_hours, "Hours between a worker's checks", "Enter a number of hours") ?>
<input type="number"<?cs call:field_attributes(form.every_hours) ?> value="<?cs var:form.every_hours.value ?>" min="0"
       max="<?cs var:hours_limit ?>" required>
<?cs call:field_close(form.every_hours, "0 switches the schedule off.") ?>
<?cs call:check_levels(form.level) ?>
<?cs call:form_dialog_close("Save", "primary") ?>

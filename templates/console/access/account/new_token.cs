<?cs call:form_dialog_open("Create API Token", "") ?>
<?cs call:text_field(form.name, "Token Name", "Token name is required", "What will use it, in up to 100 characters.") ?>
<?cs call:field_open(form.days, "Days Until It Expires", "The number of days is required") ?>
<input type="number"<?cs call:field_attributes(form.days) ?> value="<?cs var:form.days.value ?>" min="1"
       max="<?cs var:most_days ?>" required>
<?cs call:field_close(form.days, "From 1 to " + most_days + ".") ?>
<?cs call:form_dialog_close("Create Token", "primary") ?>

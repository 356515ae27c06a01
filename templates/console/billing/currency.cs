<?cs call:form_dialog_open("Set Currency", "") ?>
<?cs call:text_field(form.currency, "Currency", "Currency is required", "A code of three letters, such as USD or EUR.") ?>
<?cs call:banner("amber", "triangle-alert", "This relabels the prices, credit and past charges of every project. No amount is converted.") ?>
<?cs call:form_dialog_close("Set Currency", "primary") ?>

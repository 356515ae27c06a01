<?cs call:form_dialog_open("Grant Credit", "") ?>
<p>The balance of <strong><?cs var:project_name ?></strong> is <?cs var:balance ?>.</p>
<?cs call:text_field(form.amount, "Amount in " + currency, "Amount is required", "A negative amount is a correction, and takes credit away.") ?>
<?cs call:form_dialog_close("Add to Ledger", "primary") ?>

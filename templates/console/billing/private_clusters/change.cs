<?cs include!"console/billing/private_clusters/macros/fields.cs" ?>
<?cs call:form_dialog_open("Change Private Cluster: " + reserved.name, "") ?>
<?cs if:?reserved.present ?><p>It now has <strong><?cs var:reserved.present ?></strong>. Save replaces that with what is below.</p><?cs /if ?>
<?cs call:reservation_fields("Its clusters use " + reserved.used + ".", "A new size or price applies from now on.") ?>
<?cs call:form_dialog_close("Save", "primary") ?>

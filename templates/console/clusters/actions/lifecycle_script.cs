<?cs include!"console/clusters/actions/macros/lifecycle_fields.cs" ?>
<?cs call:form_dialog_open("Edit Lifecycle Script", "wide") ?>
<p>
  Saving runs nothing on <strong><?cs var:cluster.name ?></strong>. The script runs as root on each node that is added or
  gets a fresh disk. Reconfigure Cluster runs it wherever it has not succeeded, also beside running jobs.
</p>
<?cs call:lifecycle_fields() ?>
<?cs call:form_dialog_close("Save", "primary") ?>

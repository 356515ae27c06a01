<?cs call:form_dialog_open("Delete Training Cluster", "") ?>
<p>Delete <strong><?cs var:cluster.name ?></strong>?</p>
<ul class="effects">
  <?cs if:!?terminated ?><?cs include!"console/clusters/actions/parts/ending.cs" ?><?cs /if ?>
  <li class="lost"><?cs call:icon("triangle-alert") ?>The cluster and its activity leave the list.</li>
  <li><?cs call:icon("circle-check") ?>Files on its volumes and its entries in the ledger and the audit log are kept.</li>
</ul>
<?cs include!"console/jobs/parts/at_risk.cs" ?>
<?cs call:acknowledgement(form.acknowledge, "I understand that this cannot be undone") ?>
<?cs call:form_dialog_close("Delete", "danger") ?>

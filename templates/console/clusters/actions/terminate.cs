<?cs call:form_dialog_open("Terminate Cluster", "") ?>
<p>Terminate <strong><?cs var:cluster.name ?></strong>? It cannot be started again.</p>
<ul class="effects">
  <?cs include!"console/clusters/actions/parts/ending.cs" ?>
  <li><?cs call:icon("circle-check") ?>Files on its volumes are kept.</li>
  <li><?cs call:icon("circle-check") ?>The cluster stays in the list, with its activity.</li>
</ul>
<?cs include!"console/jobs/parts/at_risk.cs" ?>
<?cs call:form_dialog_close("Terminate", "danger") ?>

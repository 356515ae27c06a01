<?cs call:form_dialog_open("End Private Cluster", "") ?>
<p>End <strong><?cs var:reserved.name ?></strong> now? That stops its charges, and returns
  <?cs var:reserved.nodes ?> to the on-demand inventory.</p>
<?cs call:form_dialog_close("End Reservation", "danger") ?>

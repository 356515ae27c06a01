<?cs include!"console/clusters/actions/macros/lifecycle_fields.cs" ?>
<?cs include!"console/slurm_config/macros/fields.cs" ?>
<?cs if:?has_script || ?slurm.tab ?><?cs call:form_dialog_open("Retry", "wide") ?><?cs else ?><?cs call:form_dialog_open("Retry", "") ?><?cs /if ?>
<p>Run the creation of <strong><?cs var:cluster.name ?></strong> again, with the same settings?</p>
<?cs if:?preview.effects ?><ul class="effects">
  <?cs each:line = preview.effects ?><li><?cs call:icon("circle-check") ?><?cs var:line ?></li><?cs /each ?>
</ul><?cs /if ?>
<?cs if:form.packages.value ?><?cs include!"console/clusters/actions/parts/packages.cs" ?><?cs /if ?>
<?cs if:?has_script ?><?cs call:lifecycle_fields() ?><?cs /if ?>
<?cs if:?slurm.tab ?>
  <h2>Slurm Configuration</h2>
  <?cs call:slurm_editor_open() ?><?cs call:slurm_editor_close() ?>
<?cs /if ?>
<?cs call:form_dialog_close("Retry", "primary") ?>

<?cs call:form_dialog_open(heading, "") ?>
<?cs if:?keys_url && !?dialog.blocked ?>
  <?cs call:key_choices_open(form.ssh_keys) ?>
  <?cs call:choices_close(form.ssh_keys, "") ?>
  <p class="hint">Add a key to the project under <a href="<?cs var:keys_url ?>">SSH Keys</a>.</p>
<?cs /if ?>
<?cs if:?form.packages.name && !?dialog.blocked ?><?cs include!"console/clusters/actions/parts/packages.cs" ?><?cs /if ?>
<?cs if:?preview ?>
  <?cs if:?preview.image ?>
    <p><strong><?cs var:cluster.name ?></strong> goes to <strong><?cs var:preview.image ?></strong>.</p>
  <?cs else ?>
    <p>On <strong><?cs var:cluster.name ?></strong>:</p>
  <?cs /if ?>
  <?cs each:sent = kept ?><input type="hidden" name="<?cs var:sent.name ?>" value="<?cs var:sent.value ?>"><?cs /each ?>
  <ul class="effects change-effects">
    <?cs each:line = preview.restarts ?><li class="restarts"><?cs call:icon("rotate-cw") ?><span>Restarts <?cs var:line ?>.</span></li><?cs /each ?>
    <?cs if:!?preview.restarts && !?preview.may_restart ?><li><?cs call:icon("circle-check") ?>Nothing restarts.</li><?cs /if ?>
    <?cs if:!?preview.vacates ?><li><?cs call:icon("circle-check") ?>No running job ends.</li><?cs /if ?>
    <?cs each:line = preview.effects ?><li><?cs call:icon("circle-check") ?><?cs var:line ?></li><?cs /each ?>
    <?cs each:line = preview.warnings ?><li class="lost"><?cs call:icon("triangle-alert") ?><?cs var:line ?></li><?cs /each ?>
  </ul>
  <?cs if:?preview.vacates ?>
    <?cs include!"console/jobs/parts/at_risk.cs" ?>
    <?cs include!"console/clusters/actions/parts/when.cs" ?>
  <?cs /if ?>
<?cs /if ?>
<?cs call:form_dialog_close(button, button_style) ?>

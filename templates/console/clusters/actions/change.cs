<?cs call:form_dialog_open(heading, "") ?>
<?cs if:?form.ssh_keys && !?dialog.blocked ?>
  <?cs call:key_choices_open(form.ssh_keys) ?>
  <?cs call:choices_close(form.ssh_keys, "") ?>
  <p class="hint">Add a key to the project under <a href="<?cs var:keys_url ?>">SSH Keys</a>.</p>
<?cs /if ?>
<?cs if:?preview ?>
  <?cs if:?wanted.image ?>
    <p><strong><?cs var:cluster.name ?></strong> goes to <strong><?cs var:wanted.image ?></strong>.</p>
    <input type="hidden" name="image" value="<?cs var:wanted.image ?>">
  <?cs else ?>
    <p>On <strong><?cs var:cluster.name ?></strong>:</p>
  <?cs /if ?>
  <?cs if:?wanted.workers ?><input type="hidden" name="workers" value="<?cs var:wanted.workers ?>"><?cs /if ?>
  <?cs if:?wanted.remove ?>
    <input type="hidden" name="direction" value="down">
    <?cs each:picked = wanted.remove ?><input type="hidden" name="remove" value="<?cs var:picked ?>"><?cs /each ?>
  <?cs /if ?>
  <ul class="effects change-effects">
    <?cs each:line = preview.restarts ?><li class="restarts"><?cs call:icon("rotate-cw") ?><span>Restarts <?cs var:line ?>.</span></li><?cs /each ?>
    <?cs if:!?preview.restarts && !?preview.is_mending ?><li><?cs call:icon("circle-check") ?>Nothing restarts.</li><?cs /if ?>
    <?cs if:!?form.when ?><li><?cs call:icon("circle-check") ?>No running job ends.</li><?cs /if ?>
    <?cs each:line = preview.effects ?><li><?cs call:icon("circle-check") ?><?cs var:line ?></li><?cs /each ?>
    <?cs each:line = preview.warnings ?><li class="lost"><?cs call:icon("triangle-alert") ?><?cs var:line ?></li><?cs /each ?>
  </ul>
  <?cs if:?form.when ?>
    <?cs include!"console/jobs/parts/at_risk.cs" ?>
    <?cs include!"console/clusters/actions/parts/when.cs" ?>
  <?cs /if ?>
<?cs /if ?>
<?cs call:form_dialog_close(button, "primary") ?>

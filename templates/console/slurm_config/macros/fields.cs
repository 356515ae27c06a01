<?cs # The tabs of the Slurm Configuration. They are radio buttons, so they need no script and lose no text. ?>
<?cs def:slurm_tab(tab_name, tab_label) ?>
  <label data-tab="<?cs var:tab_name ?>"><input type="radio" class="visually-hidden" name="slurm_tab" value="<?cs var:tab_name ?>"<?cs
    if:slurm.tab == tab_name ?> checked<?cs /if ?>><?cs var:tab_label ?></label>
<?cs /def ?>

<?cs def:slurm_editor_open() ?>
  <div class="slurm-editor stack">
    <p class="muted">Every node gets these settings. Drover keeps for itself the keys that name the cluster or wire up
      accounting, nodes and topology.</p>
    <fieldset class="slurm-tabs">
      <legend class="visually-hidden">Part of the configuration</legend>
      <?cs call:slurm_tab("conf", "slurm.conf") ?>
      <?cs if:?slurm.has_partitions ?><?cs call:slurm_tab("partitions", "Partitions") ?><?cs /if ?>
      <?cs call:slurm_tab("scripts", "Prolog & Epilog") ?>
    </fieldset>
    <div class="stack" data-panel="conf">
      <?cs call:code_field(slurm.extra_conf, "Extra slurm.conf", "", "One Key=Value a line, up to " + slurm.extra_conf.limit_kib + " KiB. Lists such as SlurmctldParameters are added to Drover's own.") ?>
      <p><a href="<?cs var:slurm.manual_url ?>" target="_blank" rel="noopener noreferrer">slurm.conf reference</a></p>
    </div>
    <div class="stack" data-panel="scripts">
      <p class="hint">Slurm gives these scripts no PATH. Each new one is tried before jobs get it.</p>
      <?cs each:job_script = slurm.scripts ?><?cs call:script_field(job_script, job_script.label, job_script.when) ?><?cs /each ?>
    </div>
<?cs /def ?>
<?cs def:slurm_editor_close() ?></div><?cs /def ?>

<?cs def:config_diffs(diff_parts) ?>
  <?cs each:part = diff_parts ?>
    <section class="config-diff">
      <h2><?cs var:part.label ?></h2>
      <div class="mono"><?cs each:line = part.lines ?><?cs
        if:?line.added ?><ins><?cs var:line.text ?></ins><?cs
        elif:?line.removed ?><del><?cs var:line.text ?></del><?cs
        else ?><span><?cs var:line.text ?></span><?cs /if ?><?cs /each ?></div>
    </section>
  <?cs /each ?>
<?cs /def ?>

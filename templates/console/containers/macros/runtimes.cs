<?cs def:lacking(lacking_label) ?><?cs if:?runtimes.known ?><?cs var:lacking_label ?><?cs else ?><?cs call:no_data() ?><?cs /if ?><?cs /def ?>

<?cs def:runtime_facts() ?>
  <?cs each:warning = runtimes.warnings ?><?cs call:banner("amber", "triangle-alert", warning) ?><?cs /each ?>
  <dl class="facts">
    <div>
      <dt>OCI Runtime</dt>
      <dd><?cs if:?runtimes.refused ?>Not available <small>It needs Slurm 23.11</small><?cs
        elif:?runtimes.crun ?>crun <?cs var:runtimes.crun ?> <small><code>srun --container</code></small><?cs
        else ?><?cs call:lacking("Not installed") ?><?cs /if ?></dd>
    </div>
    <div>
      <dt>Pyxis's Options</dt>
      <dd><?cs if:?runtimes.serves_images ?><?cs if:?runtimes.enroot ?>Pyxis, with Enroot <?cs var:runtimes.enroot ?><?cs
        else ?>Drover's plugin<?cs /if ?> <small><code>srun --container-image</code></small><?cs
        else ?><?cs call:lacking("Not available") ?><?cs /if ?></dd>
    </div>
    <?cs if:?runtimes.needs_toolkit ?>
      <div>
        <dt>NVIDIA Container Toolkit</dt>
        <dd><?cs if:?runtimes.has_toolkit ?>Installed<?cs
          else ?><?cs call:lacking("Missing") ?><?cs /if ?></dd>
      </div>
    <?cs /if ?>
  </dl>
<?cs /def ?>

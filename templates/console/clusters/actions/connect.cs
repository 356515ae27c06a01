<?cs def:command(command_id, caption, command_text) ?>
  <div class="field">
    <p class="caption"><?cs var:caption ?></p>
    <?cs call:copy_row(command_id, command_text, command_text) ?>
  </div>
<?cs /def ?>
<?cs call:dialog_open("Use Shell to run freeform commands", "wide") ?>
<div class="dialog-body">
  <?cs if:?dialog.obstacle ?>
    <?cs call:banner("amber", "triangle-alert", dialog.obstacle) ?>
  <?cs elif:!?ssh_command ?>
    <?cs call:banner("amber", "triangle-alert", "The login node has no address yet.") ?>
  <?cs else ?>
    <?cs if:?own.command ?>
      <?cs call:command("connect-own", "Log in as yourself", own.command) ?>
      <?cs each:other = own.others ?><?cs call:command(other.id, other.label, other.command) ?><?cs /each ?>
      <?cs if:?own.keyless ?><?cs call:banner("amber", "triangle-alert", "You have no key yet. Add one under SSH Keys.") ?><?cs /if ?>
    <?cs /if ?>
    <?cs call:command("connect-ssh", "Log in to " + cluster.name + " with one of its SSH keys", ssh_command) ?>
    <?cs each:other = others ?><?cs call:command(other.id, other.label, other.command) ?><?cs /each ?>
    <p class="hint">At the first login, check that SSH shows this host key:<br>
      <code id="connect-fingerprint"><?cs call:or_dash(fingerprint) ?></code></p>
    <div class="field">
      <p class="caption">For VS Code, scp and rsync, add this to <code>~/.ssh/config</code></p>
      <div class="copy-row lines">
        <pre id="connect-config" tabindex="0"><code><?cs var:ssh_config ?></code></pre>
        <?cs call:copy_button("connect-config", "the lines for ssh_config") ?>
      </div>
    </div>
    <?cs if:?own.workers_fingerprint ?>
      <p class="hint">With it, <code>ssh <?cs var:cluster.name ?>-worker-1</code> reaches that worker while you have a job
        there. Every worker shows this host key:<br>
        <code id="connect-workers-fingerprint"><?cs var:own.workers_fingerprint ?></code></p>
    <?cs /if ?>
    <h2 class="divider">Then, on the login node</h2>
    <?cs call:command("connect-sinfo", "List partitions and the state of their nodes", "sinfo") ?>
    <?cs call:command("connect-nodes", "Show every node in detail", "scontrol show nodes") ?>
    <?cs call:command("connect-sbatch", "Submit a batch job", "sbatch <PATH OF SCRIPT>") ?>
    <?cs call:command("connect-sstat", "See what a running job uses (for the batch script itself, add .batch to the id)", "sstat -j <Job ID>") ?>
    <?cs call:command("connect-job", "Show a job in detail", "scontrol show job <Job ID>") ?>
  <?cs /if ?>
</div>
<?cs call:dialog_close() ?>

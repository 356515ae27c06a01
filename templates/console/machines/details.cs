<?cs call:page_open(machine.name) ?>
<?cs call:back_link("/machines", "Machines") ?>
<?cs call:header_open(machine.name, machine.ssh) ?>
  <span id="machine-state" data-live><?cs call:status_pill(machine.status) ?></span>
  <?cs call:refresh_button() ?>
  <form method="post" action="<?cs var:machine.url ?>/check">
    <?cs call:form_tokens() ?><button type="submit" class="button"><?cs call:icon("list-checks") ?>Check Again</button>
  </form>
  <button type="button" class="button" popovertarget="machine-actions">Actions<?cs call:icon("chevron-down") ?></button>
  <div class="menu" id="machine-actions" popover><?cs call:action_items(actions) ?></div>
<?cs call:header_close() ?>
<div class="stack" id="machine" data-live<?cs if:?machine.checking ?> data-poll="1500"<?cs /if ?>>
  <?cs if:?machine.held_reason ?>
    <?cs call:banner_open("amber", "circle-pause") ?><p>Held for cleaning: <?cs var:machine.held_reason ?></p><?cs call:banner_close() ?>
  <?cs /if ?>
  <?cs if:?machine.restriction ?>
    <?cs call:banner("blue", "info", machine.restriction + " A cluster's root can plant what no cleaning finds.") ?>
  <?cs /if ?>
  <?cs if:?machine.maintenance_reason ?>
    <?cs call:banner_open("grey", "wrench") ?><p>Kept from new clusters: <?cs var:machine.maintenance_reason ?></p><?cs call:banner_close() ?>
  <?cs /if ?>

  <?cs call:fold_open("Preflight") ?>
  <div class="stack machine-findings">
    <p class="muted">
      <?cs if:?machine.checking ?>Checking now…<?cs /if ?>
      <?cs if:?machine.checked_at.iso ?>Last checked <?cs call:time(machine.checked_at) ?>.<?cs /if ?>
    </p>
    <?cs each:finding = findings ?>
      <?cs if:?finding.is_error ?><?cs call:banner_open("red", "circle-x") ?><?cs else ?><?cs call:banner_open("amber", "triangle-alert") ?><?cs /if ?>
      <p><strong><?cs if:?finding.is_error ?>Error<?cs else ?>Warning<?cs /if ?>:</strong> <?cs var:finding.fault ?></p>
      <p><?cs var:finding.fix ?></p>
      <?cs if:?finding.console_key ?><?cs call:copy_row("console-key", finding.console_key, "the console's public key") ?><?cs /if ?>
      <?cs if:?machine.offer ?>
        <div class="buttons"><?cs call:dialog_button(machine.accept_url, "Review Host Key", "key-round", "") ?></div>
      <?cs /if ?>
      <?cs call:banner_close() ?>
    <?cs /each ?>
    <?cs if:!?findings && !?machine.checking && ?machine.hardware ?><?cs call:banner("green", "circle-check", "Preflight found nothing to mend.") ?><?cs /if ?>
  </div>
  <?cs call:fold_close() ?>

  <?cs include!"console/repair/parts/of_machine.cs" ?>

  <?cs call:fold_open("Hardware") ?>
  <dl class="facts">
    <?cs call:fact("CPUs", machine.hardware.cpus) ?>
    <?cs call:fact("Memory", machine.hardware.memory) ?>
    <div>
      <dt>GPUs</dt>
      <dd>
        <?cs if:?machine.hardware.gpus ?>
          <?cs var:machine.hardware.gpus ?> × <?cs var:machine.hardware.gpu_model ?>
          <small><?cs call:or_dash(machine.hardware.gpu_memory) ?> each, driver <?cs call:or_dash(machine.hardware.driver) ?></small>
        <?cs elif:?machine.hardware.no_gpus ?>None<?cs else ?><?cs call:no_data() ?><?cs /if ?>
      </dd>
    </div>
    <?cs call:fact("Operating System", machine.hardware.os) ?>
    <?cs call:fact("RDMA Devices", machine.hardware.rdma) ?>
    <?cs if:machine.hardware.gpu_direct ?><?cs call:fact("GPUDirect RDMA", machine.hardware.gpu_direct) ?><?cs /if ?>
    <?cs call:fact("Job Confinement", machine.hardware.confinement) ?>
  </dl>
  <?cs call:fold_close() ?>

  <?cs call:fold_open("Registration") ?>
  <dl class="facts">
    <?cs call:fact("Site", machine.site) ?>
    <?cs call:fact("Plan", machine.plan) ?>
    <div>
      <dt>Cluster</dt>
      <dd><?cs if:?machine.cluster ?><a href="<?cs var:machine.cluster_url ?>"><?cs var:machine.cluster ?></a>
        <small><?cs var:machine.node ?></small><?cs else ?><?cs call:no_data() ?><?cs /if ?></dd>
    </div>
    <?cs call:fact("Used Since Reimaging By", machine.used_by) ?>
    <?cs call:fact("Host Name", machine.hardware.hostname) ?>
    <?cs call:fact("Node Address", machine.node_address) ?>
    <?cs call:fact("Switch Label", machine.switch) ?>
    <div><dt>Host Key</dt><dd class="mono"><?cs call:or_dash(machine.fingerprint) ?></dd></div>
    <div><dt>Jump Host</dt><dd><?cs call:or_dash(machine.jump) ?> <small class="mono"><?cs var:machine.jump_fingerprint ?></small></dd></div>
    <div><dt>Registered At</dt><dd><?cs call:time(machine.created_at) ?></dd></div>
  </dl>
  <?cs call:fold_close() ?>
</div>
<?cs call:page_close() ?>

<?cs def:incident_mark(marked) ?><?cs if:?marked.url ?>
  <small class="node-note"><a href="<?cs var:marked.url ?>">Incident <?cs var:marked.id ?></a>: <?cs var:marked.state.label ?></small>
<?cs /if ?><?cs /def ?>

<?cs def:incident_title(titled) ?>
  <?cs if:?titled.url ?><a href="<?cs var:titled.url ?>">Incident <?cs var:titled.id ?></a><?cs else ?>Incident <?cs var:titled.id ?><?cs /if ?>
<?cs /def ?>

<?cs def:hit_job_link(linked) ?><?cs
  if:?linked.url ?><a href="<?cs var:linked.url ?>"><?cs var:linked.id ?></a><?cs else ?><?cs var:linked.id ?><?cs /if ?><?cs
/def ?>

<?cs def:hit_job_fate(fated) ?>
  <?cs call:pill(fated.fate) ?>
  <?cs if:?fated.after ?><small><?cs var:fated.after ?> after the fault</small><?cs /if ?>
  <?cs if:?fated.note ?><small><?cs var:fated.note ?></small><?cs /if ?>
<?cs /def ?>

<?cs def:repair_mode_button() ?>
  <?cs if:?repair.mode_url ?><?cs call:dialog_button(repair.mode_url, "Auto-repair: " + repair.mode, "shield-check", "quiet") ?>
  <?cs else ?><span class="muted">Auto-repair: <?cs var:repair.mode ?></span><?cs /if ?>
<?cs /def ?>

<?cs def:repair_links() ?>
  <a class="button quiet" href="<?cs var:repair.list_url ?>"><?cs call:icon("wrench") ?>Incidents<?cs
    if:?repair.open ?>: <?cs var:repair.open ?> open<?cs /if ?></a>
  <?cs call:repair_mode_button() ?>
<?cs /def ?>

<?cs def:approve_button(approvable) ?>
  <?cs if:?approvable.approve_url && ?approvable.gave_up ?><?cs call:dialog_button(approvable.approve_url, "Try Again", "rotate-ccw", "primary") ?>
  <?cs elif:?approvable.approve_url ?><?cs call:dialog_button(approvable.approve_url, "Approve Repair", "wrench", "primary") ?><?cs /if ?>
<?cs /def ?>

<?cs def:approve_all_button() ?>
  <?cs if:?approve_all_url ?><?cs call:dialog_button(approve_all_url, "Approve All", "wrench", "") ?><?cs /if ?>
<?cs /def ?>

<?cs def:repair_banners() ?><?cs if:?breaker.count ?>
  <?cs call:banner_open("red", "circle-stop") ?>
  <div class="banner-row repair-banner" id="breaker">
    <p><strong>Repairs are halted, because many workers failed together</strong>
      Look for a common cause, such as the network or the power. Waiting: <?cs var:breaker.count ?>, <?cs var:breaker.nodes ?>.</p>
    <div class="buttons">
      <?cs call:link_button(breaker.url, "View incidents", "list", "") ?>
      <?cs call:approve_all_button() ?>
    </div>
  </div>
  <?cs call:banner_close() ?>
<?cs /if ?><?cs if:?waiting_repairs.url && !(?incident.url && incident.url == waiting_repairs.url) ?>
  <?cs call:banner_open("amber", "triangle-alert") ?>
  <div class="banner-row repair-banner" id="waiting-repairs">
    <?cs if:?waiting_repairs.count ?>
      <p><strong><?cs var:waiting_repairs.count ?> repairs wait for an admin</strong> <?cs var:waiting_repairs.nodes ?></p>
      <div class="buttons">
        <?cs call:link_button(waiting_repairs.url, "View incidents", "list", "") ?><?cs if:!?breaker.count ?><?cs call:approve_all_button() ?><?cs /if ?>
      </div>
    <?cs else ?>
      <p><strong><?cs if:?waiting_repairs.gave_up ?>Drover could not repair <?cs var:waiting_repairs.nodes ?><?cs
        else ?>The repair of <?cs var:waiting_repairs.nodes ?> waits for an admin<?cs /if ?></strong> <?cs var:waiting_repairs.cause ?></p>
      <div class="buttons">
        <?cs call:link_button(waiting_repairs.url, "View incident", "list", "") ?><?cs call:approve_button(waiting_repairs) ?>
      </div>
    <?cs /if ?>
  </div>
  <?cs call:banner_close() ?>
<?cs /if ?><?cs if:?held_jobs ?>
  <?cs call:banner_open("amber", "pause") ?>
  <p id="held-jobs"><strong>Held, because faults keep hitting them:</strong>
    <?cs each:held_job = held_jobs ?><a href="<?cs var:held_job.url ?>">job <?cs var:held_job.id ?></a><?cs if:!last(held_job) ?>, <?cs /if ?><?cs /each ?><?cs
    if:?more_held_jobs ?> and <?cs var:more_held_jobs ?> more<?cs /if ?>. A job may be the cause. Release it to run it again.</p>
  <?cs call:banner_close() ?>
<?cs /if ?><?cs /def ?>

<?cs def:volume_health(checked) ?>
  <?cs call:pill(checked.health) ?>
  <?cs if:?checked.checking ?><small data-poll="2000">Checking…</small>
  <?cs elif:?checked.checked_at.iso ?><small><?cs call:time(checked.checked_at) ?></small><?cs /if ?>
<?cs /def ?>

<?cs def:volume_uses(mounted) ?>
  <?cs each:use = mounted.uses ?>
    <div><a href="<?cs var:use.url ?>"><?cs if:?use.project ?><?cs var:use.project ?>/<?cs /if ?><?cs var:use.cluster ?></a>
      at <code><?cs var:use.path ?></code></div>
  <?cs /each ?>
  <?cs if:!?mounted.uses ?><?cs call:no_data() ?><?cs /if ?>
<?cs /def ?>

<?cs def:source_fields() ?>
  <?cs call:text_field(form.mount_type, "Mount type", "", "What mount -t takes: nfs, lustre, fuse.sshfs. Leave it empty for a path that is already on the machines.") ?>
  <?cs call:text_field(form.source, "Source", "", "Like files:/export/data, or the path.") ?>
  <?cs call:text_field(form.mount_options, "Mount options", "", "Like vers=4.2,nconnect=8. Root on a cluster's nodes can read them.") ?>
<?cs /def ?>

<?cs def:projects_field() ?>
  <?cs call:boxes_field(form.projects, "Granted to", "", "These projects' clusters may mount it.") ?>
<?cs /def ?>

<?cs def:mount_folders(seen) ?>
  <?cs each:place = seen.items ?>
    <div class="volume-folder">
      <code><?cs var:place.path ?></code> <span class="muted"><?cs var:place.writers ?></span><?cs
        if:?place.by_hand ?> <span class="tag">set by hand</span><?cs /if ?>
      <?cs if:?place.fault ?><p class="folder-fault"><?cs call:icon("triangle-alert") ?><span><?cs var:place.fault ?></span></p><?cs /if ?>
    </div>
  <?cs /each ?>
  <?cs if:?seen.remark ?><small class="muted"<?cs if:?seen.applying ?> data-poll="2000"<?cs /if ?>><?cs var:seen.remark ?></small>
  <?cs else ?><small class="muted">As of <?cs call:time(seen.read_at) ?></small><?cs /if ?>
<?cs /def ?>

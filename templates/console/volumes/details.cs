<?cs include!"console/catalog/macros/catalog.cs" ?><?cs include!"console/volumes/macros/volume.cs" ?>
<?cs call:page_open(volume.name) ?><?cs call:back_link(list_url, "Volumes") ?>
<?cs call:header_open(volume.name, volume.kind + ", " + volume.access) ?>
  <?cs if:?volume.check_url ?>
    <form method="post" action="<?cs var:volume.check_url ?>">
      <?cs call:form_tokens() ?><button type="submit" class="button"><?cs call:icon("refresh-cw") ?>Check Now</button>
    </form>
  <?cs /if ?>
  <?cs if:?access.url ?><?cs call:dialog_button(access.url, "Choose Writers", "users", "") ?><?cs /if ?>
  <?cs if:?volume.edit_url ?><?cs call:dialog_button(volume.edit_url, "Edit", "pencil", "") ?><?cs /if ?>
  <?cs if:?volume.delete_url ?><?cs call:dialog_button(volume.delete_url, "Delete", "trash-2", "") ?><?cs /if ?>
<?cs call:header_close() ?>
<div class="stack" id="volume" data-live>
  <?cs if:?volume.cause ?><?cs call:banner("amber", "triangle-alert", volume.cause) ?><?cs /if ?>
  <?cs call:fold_open("Volume Details") ?>
  <dl class="facts">
    <?cs call:fact("Site", volume.site) ?>
    <div><dt>Health</dt><dd><?cs call:volume_health(volume) ?></dd></div>
    <?cs call:fact("Space Used on Its File System", volume.space) ?>
    <div class="whole-row"><dt>Mounted In</dt><dd><?cs call:volume_uses(volume) ?></dd></div>
  </dl>
  <?cs call:fold_close() ?>
  <?cs if:?filling.shown ?><?cs include!"console/volumes/parts/filling.cs" ?><?cs /if ?>
  <?cs if:?access.writers ?><?cs include!"console/volumes/parts/access.cs" ?><?cs /if ?>
  <?cs if:?volume.edit_url ?>
    <?cs call:fold_open("Source and Access") ?>
    <dl class="facts">
      <?cs if:?volume.folder ?>
        <div class="whole-row"><dt>Folder on the Console's Host</dt><dd><?cs call:copy_row("folder", volume.folder, "the folder") ?></dd></div>
      <?cs else ?>
        <?cs call:fact("Source", volume.source) ?>
        <?cs if:?volume.type ?><?cs call:fact("Mount Type", volume.type) ?><?cs call:fact("Mount Options", volume.options) ?><?cs /if ?>
        <?cs call:fact("Checked On", volume.machine) ?>
        <div class="whole-row">
          <dt><?cs if:?volume.type ?>Export It To<?cs else ?>It Must Be On<?cs /if ?></dt>
          <dd>
            <?cs if:?volume.addresses ?><?cs call:copy_row("addresses", volume.addresses, "the addresses") ?>
            <?cs else ?><a href="/machines">Register the site's machines</a>, and their addresses appear here.<?cs /if ?>
          </dd>
        </div>
      <?cs /if ?>
      <div class="whole-row"><dt>Granted To</dt><dd><?cs call:chips(volume.projects, "folder") ?></dd></div>
    </dl>
    <?cs call:fold_close() ?>
  <?cs /if ?>
</div>
<?cs call:page_close() ?>

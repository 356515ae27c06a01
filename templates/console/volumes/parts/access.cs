<?cs call:fold_open("Who May Write") ?>
<dl class="facts">
  <?cs if:?filling.shown ?><?cs call:fact("Chosen, Where It Is Mounted for Filling", access.writers) ?>
  <?cs else ?>
    <?cs call:fact("Chosen Writers", access.writers) ?><?cs call:fact("Group Folders", access.group_folders) ?>
  <?cs /if ?>
  <?cs each:writable = access.mounts ?>
    <div class="whole-row">
      <dt>Found on <a href="<?cs var:writable.url ?>"><?cs var:writable.cluster ?></a></dt>
      <dd><?cs call:mount_folders(writable.folders) ?></dd>
    </div>
  <?cs /each ?>
</dl>
<?cs call:fold_close() ?>

<?cs include!"console/clusters/macros/tab.cs" ?><?cs include!"console/network/macros/network.cs" ?>
<?cs include!"console/catalog/macros/catalog.cs" ?><?cs include!"console/volumes/macros/volume.cs" ?>
<?cs call:tab_open() ?>
<div class="sub-tabs">
  <?cs call:tab_row(kinds, "Kinds of volume") ?>
  <?cs if:?mount_url ?><?cs call:dialog_button(mount_url, "Mount", "plus", "primary") ?><?cs /if ?>
</div>
<div class="card wraps-rows" id="mounts"<?cs if:?awaited ?> data-poll="2000"<?cs /if ?>>
  <?cs if:?mounts ?>
    <?cs call:table_open("Mounted volumes") ?>
    <?cs each:mount = mounts ?>
      <tr>
        <th scope="row"><a href="<?cs var:mount.url ?>"><?cs var:mount.name ?></a>
          <small class="below"><?cs var:mount.access ?><?cs if:?mount.holds_homes ?>, holds the homes<?cs /if ?><?cs
            if:?mount.for_filling ?>, for filling<?cs /if ?></small></th>
        <td><code><?cs var:mount.path ?></code></td>
        <td><?cs call:pill(mount.look) ?><?cs if:?mount.remark ?><small class="remark"><?cs var:mount.remark ?></small><?cs /if ?></td>
        <td><?cs call:mount_folders(mount.folders) ?></td>
        <td class="mount-space"><?cs if:?mount.space ?>
          <span class="usage"><progress max="100" value="<?cs var:mount.percent ?>" aria-hidden="true"></progress><?cs var:mount.space ?></span>
          <small><?cs var:mount.percent ?>% used, read <?cs call:age(mount.age) ?> ago</small>
        <?cs else ?><?cs call:no_data() ?><?cs /if ?></td>
        <?cs if:?mount.unmount_url ?>
          <td class="center"><div class="row-buttons">
            <?cs call:worded_button(mount.mount_url, "Mount Again", mount.path) ?>
            <?cs call:worded_button(mount.access_url, "Writers", mount.path) ?>
            <?cs call:worded_button(mount.unmount_url, "Unmount", mount.path) ?>
          </div></td>
        <?cs /if ?>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  <?cs else ?>
    <?cs call:empty_open("hard-drive", "No " + kind + " is mounted") ?>
    <p>A volume can be mounted while jobs run. Nothing restarts.</p>
    <?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<p class="hint">One path serves the login node and the workers alike.<?cs
  if:?has_local ?> A local volume is a folder, so its capacity and use are those of the console host's disk.<?cs /if ?></p>
<?cs call:tab_close() ?>

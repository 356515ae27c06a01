<?cs include!"console/catalog/macros/catalog.cs" ?><?cs include!"console/volumes/macros/volume.cs" ?>
<?cs if:?tabs ?><?cs call:catalog_open() ?>
<?cs else ?>
  <?cs call:page_open("Volumes") ?><?cs call:header_open("Volumes", "Storage that outlives this project's clusters.") ?>
  <?cs call:refresh_button() ?>
<?cs /if ?>
<?cs if:?add_url ?><?cs call:dialog_button(add_url, "Create Volume", "plus", "primary") ?><?cs /if ?>
<?cs if:?tabs ?><?cs call:catalog_tabs() ?><?cs else ?><?cs call:header_close() ?><?cs /if ?>
<div class="card wraps-rows" id="volumes" data-live>
  <?cs if:?volumes ?>
    <?cs call:table_open("Volumes") ?>
    <?cs each:volume = volumes ?>
      <tr id="volume-<?cs var:volume.name ?>">
        <th scope="row"><a href="<?cs var:volume.url ?>"><?cs var:volume.name ?></a></th>
        <td><?cs var:volume.kind ?> <small><?cs var:volume.access ?></small></td>
        <td><?cs var:volume.site ?></td>
        <td><?cs call:volume_health(volume) ?><small class="remark"><?cs var:volume.cause ?></small></td>
        <td><?cs call:or_dash(volume.space) ?><?cs if:?volume.space ?><small>on its file system</small><?cs /if ?></td>
        <td><?cs call:volume_uses(volume) ?></td>
        <td class="center entry-actions">
          <?cs call:row_button(volume.edit_url, "Edit", volume.name, "pencil") ?>
          <?cs call:row_button(volume.delete_url, "Delete", volume.name, "trash-2") ?>
        </td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  <?cs else ?>
    <?cs call:empty_open("hard-drive", "No volumes yet") ?>
    <p>A cluster needs at least one. Operators define volumes and grant them to projects; on a local site an admin can create one too.</p>
    <?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs call:page_close() ?>

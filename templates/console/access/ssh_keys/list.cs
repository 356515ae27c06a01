<?cs call:page_open("SSH Keys") ?>
<?cs call:header_open("SSH Keys", "A key opens the account of each member that is linked to its owner, and root's on the clusters that are given it.") ?>
  <?cs if:?add_url ?><?cs call:dialog_button(add_url, "Add SSH Key", "plus", "primary") ?><?cs /if ?>
<?cs call:header_close() ?>
<div class="card">
  <?cs if:?keys ?>
    <?cs call:table_open("SSH keys") ?>
    <?cs each:key = keys ?>
      <tr>
        <th scope="row"><?cs var:key.name ?><?cs if:?key.is_abandoned ?> <span class="tag">owner has left</span><?cs /if ?></th>
        <td><code><?cs var:key.fingerprint ?></code> <small><?cs var:key.type ?></small></td>
        <td class="secondary">
          <?cs if:?key.clusters ?><small>Root on</small><?cs call:chips(key.clusters, "server") ?><?cs /if ?>
          <?cs if:?key.members ?><small>The member</small><?cs call:chips(key.members, "user") ?><?cs /if ?>
          <?cs if:!?key.clusters && !?key.members ?><span class="muted">Nothing yet</span><?cs /if ?>
        </td>
        <td class="secondary"><?cs call:or_dash(key.owner) ?></td>
        <td class="secondary"><?cs call:time(key.created_at) ?></td>
        <td class="center">
          <?cs if:?key.delete_url ?>
            <a class="button quiet square" href="<?cs var:key.delete_url ?>" aria-label="Delete <?cs var:key.name ?>"
               title="Delete" data-dialog><?cs call:icon("trash-2") ?></a>
          <?cs /if ?>
        </td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  <?cs else ?>
    <?cs call:empty_open("key-round", "No SSH keys yet") ?>
    <p>A cluster needs at least one key. The private half never leaves your computer.</p>
    <?cs if:?add_url ?><?cs call:dialog_button(add_url, "Add your first key", "plus", "") ?><?cs /if ?>
    <?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs call:page_close() ?>

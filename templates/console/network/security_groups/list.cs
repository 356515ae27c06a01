<?cs call:page_open("Security Groups") ?>
<?cs call:header_open("Security Groups", "Who may reach a cluster's login node. What no rule allows is closed.") ?>
  <?cs if:?create_url ?><?cs call:dialog_button(create_url, "Create Security Group", "plus", "primary") ?><?cs /if ?>
<?cs call:header_close() ?>
<div class="card">
  <?cs if:?groups ?>
    <?cs call:table_open("Security groups") ?>
    <?cs each:group = groups ?>
      <tr>
        <th scope="row" class="long-text"><a href="<?cs var:group.url ?>"><?cs var:group.name ?></a>
          <?cs if:?group.description ?><small><?cs var:group.description ?></small><?cs /if ?></th>
        <td class="number"><?cs var:group.rules ?></td>
        <td><?cs if:?group.allows_ssh ?><span class="pill green"><?cs call:icon("circle-check") ?>Port 22 open</span>
          <?cs else ?><span class="pill grey"><?cs call:icon("ban") ?>Port 22 disabled</span><?cs /if ?></td>
        <td class="secondary"><?cs call:chips(group.clusters, "server") ?></td>
        <?cs if:?group.delete_url ?>
          <td class="center"><a class="button quiet square" href="<?cs var:group.delete_url ?>" title="Delete"
              aria-label="Delete <?cs var:group.name ?>" data-dialog><?cs call:icon("trash-2") ?></a></td>
        <?cs /if ?>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  <?cs else ?>
    <?cs call:empty_open("shield", "No security groups yet") ?>
    <p>A cluster needs one that lets in TCP port 22.</p>
    <?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs call:page_close() ?>

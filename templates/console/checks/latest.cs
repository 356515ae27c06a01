<?cs include!"console/clusters/macros/tab.cs" ?><?cs include!"console/checks/macros/checks.cs" ?>
<?cs call:checks_open() ?>
<?cs call:table_open("Latest results") ?>
<?cs each:worker = workers ?>
  <tr id="checked-<?cs var:worker.name ?>">
    <th scope="row"><a href="<?cs var:worker.url ?>"><?cs var:worker.name ?></a></th>
    <?cs each:cell = worker.cells ?>
      <td><?cs if:?cell.id ?><?cs call:check_verdict(cell) ?><small class="node-note"><?cs call:time(cell.at) ?></small><?cs
        else ?><?cs call:no_data() ?><?cs /if ?></td>
    <?cs /each ?>
  </tr>
<?cs /each ?>
<?cs call:table_close() ?>
<?cs call:table_pager("check-page-sizes") ?>
<?cs call:checks_close() ?>

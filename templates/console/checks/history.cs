<?cs include!"console/clusters/macros/tab.cs" ?><?cs include!"console/checks/macros/checks.cs" ?>
<?cs call:checks_open() ?>
<?cs if:?results ?>
  <?cs call:table_open("Results") ?>
  <?cs each:result = results ?>
    <tr id="result-<?cs var:result.id ?>">
      <td><?cs call:time(result.at) ?><small class="node-note"><?cs var:result.occasion ?></small></td>
      <th scope="row"><a href="<?cs var:result.url ?>"><?cs var:result.node ?></a><?cs
        if:?result.is_former ?><small class="node-note">A machine that has left</small><?cs /if ?></th>
      <td><?cs var:result.test ?></td>
      <td><?cs call:check_verdict(result) ?>
        <?cs if:?result.evidence ?><details class="check-evidence"><summary>Output</summary><pre><?cs var:result.evidence ?></pre></details><?cs /if ?></td>
    </tr>
  <?cs /each ?>
  <?cs call:table_close() ?>
  <?cs call:table_pager("check-page-sizes") ?>
<?cs else ?>
  <?cs call:empty_open("list-checks", "No results") ?><p>None matches, or no check has run yet.</p><?cs call:empty_close() ?>
<?cs /if ?>
<?cs call:checks_close() ?>

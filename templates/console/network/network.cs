<?cs include!"console/clusters/macros/tab.cs" ?><?cs include!"console/network/macros/network.cs" ?>
<?cs call:tab_open() ?>
<div class="sub-tabs">
  <?cs call:tab_row(sub_tabs, "Network and security") ?>
  <?cs if:?may_change && !?has_only_own ?>
    <div class="buttons">
      <?cs if:?apply_url ?>
        <form method="post" action="<?cs var:apply_url ?>"><?cs call:form_tokens() ?>
          <button type="submit" class="button"><?cs call:icon("refresh-cw") ?>Try Again</button></form>
      <?cs /if ?>
      <?cs call:dialog_button(public_url, "Attach Reserved IP", "globe", "") ?>
      <?cs if:?vpc_url ?><?cs call:dialog_button(vpc_url, "Attach VPC IP", "network", "") ?><?cs /if ?>
    </div>
  <?cs /if ?>
</div>
<div class="card wraps-rows" id="addresses"<?cs if:?awaited ?> data-poll="2000"<?cs /if ?>>
  <section class="table-scroll" aria-label="The login node's addresses" tabindex="0"><table>
    <thead><tr><th scope="col">Address</th><th scope="col">Type</th><th scope="col">Status</th><?cs
      if:?may_change && ?addresses ?><th scope="col" class="center">Actions</th><?cs /if ?></tr></thead>
    <tbody>
      <?cs each:row = addresses ?>
        <tr><?cs call:address_cells(row) ?><td><?cs call:address_status(row) ?></td><?cs
          if:?may_change ?><td class="center"><?cs call:address_buttons(row) ?></td><?cs /if ?></tr>
      <?cs /each ?>
      <?cs each:host = own ?>
        <tr><th scope="row"><code><?cs var:host ?></code></th><td>Machine's own</td><td class="muted">Stays with the machine</td><?cs
          if:?may_change && ?addresses ?><td></td><?cs /if ?></tr>
      <?cs /each ?>
    </tbody>
  </table></section>
</div>
<p class="hint"><?cs if:?has_only_own ?>This site has no attach command, so the login node has only its machine's own addresses.
  <?cs else ?>A Floating address ends with the cluster. A Reserved one stays with the project.<?cs /if ?><?cs
  if:?is_local ?> At a local site all are loopback addresses, reachable only from the console's host.<?cs /if ?></p>
<?cs if:?logins ?>
  <?cs call:fold_open("SSH Commands") ?>
  <div class="stack">
    <?cs each:login = logins ?>
      <div class="field"><p class="caption"><?cs var:login.label ?></p><?cs call:copy_row(login.id, login.command, login.command) ?></div>
    <?cs /each ?>
  </div>
  <?cs call:fold_close() ?>
<?cs /if ?>
<?cs call:tab_close() ?>

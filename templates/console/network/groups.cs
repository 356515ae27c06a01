<?cs include!"console/clusters/macros/tab.cs" ?><?cs include!"console/network/macros/network.cs" ?><?cs include!"console/network/security_groups/macros/rules.cs" ?>
<?cs call:tab_open() ?>
<div class="sub-tabs">
  <?cs call:tab_row(sub_tabs, "Network and security") ?>
  <?cs if:?attach_url ?><?cs call:dialog_button(attach_url, "Attach Security Group", "plus", "primary") ?><?cs /if ?>
</div>
<p class="firewall-state" id="firewall-state">On the login node: <?cs call:firewall_state(firewall) ?></p>
<?cs each:group = groups ?>
  <div class="card" id="group-<?cs var:group.name ?>">
    <div class="card-title attached-group">
      <div>
        <h2><a href="<?cs var:group.url ?>"><?cs var:group.name ?></a></h2>
        <small><?cs if:?group.others ?>A change of rules also reaches <?cs var:group.others ?><?cs
          else ?>Only this cluster uses it<?cs /if ?></small>
      </div>
      <?cs call:worded_button(group.add_url, "Open a Port", "in " + group.name) ?>
      <?cs call:worded_button(group.detach_url, "Detach", group.name) ?>
    </div>
    <?cs if:?group.rules ?><?cs call:rule_table(group.rules, "Rules of " + group.name) ?>
    <?cs else ?><p class="card-body muted">This group lets nothing in.</p><?cs /if ?>
  </div>
<?cs /each ?>
<?cs if:?has_local ?><?cs call:local_ports_note() ?><?cs /if ?>
<?cs call:tab_close() ?>

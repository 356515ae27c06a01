<?cs include!"console/network/security_groups/macros/rules.cs" ?>
<?cs call:page_open(group.name) ?>
<?cs call:back_link(list_url, "Security Groups") ?>
<?cs call:header_open(group.name, group.description) ?>
  <?cs if:?add_url ?>
    <?cs call:dialog_button(delete_url, "Delete", "trash-2", "") ?>
    <?cs call:dialog_button(add_url, "Add Rule", "plus", "primary") ?>
  <?cs /if ?>
<?cs call:header_close() ?>
<div class="stack" id="group" data-live<?cs if:?changing ?> data-poll="2000"<?cs /if ?>>
  <div class="card">
    <?cs if:?rules ?>
      <?cs call:rule_table(rules, "Inbound rules") ?>
    <?cs else ?>
      <?cs call:empty_open("shield", "No rules yet") ?>
      <p>This group lets nothing in. For SSH, allow TCP port 22.</p>
      <?cs call:empty_close() ?>
    <?cs /if ?>
  </div>

  <div class="card">
    <div class="card-title group-clusters">
      <h2>Clusters That Use It</h2>
      <?cs if:?clusters && ?apply_url ?>
        <form method="post" action="<?cs var:apply_url ?>"><?cs call:form_tokens() ?>
          <button type="submit" class="button"><?cs call:icon("refresh-cw") ?>Apply Again</button></form>
      <?cs /if ?>
    </div>
    <?cs if:?clusters ?>
      <section class="table-scroll" aria-label="Clusters" tabindex="0"><table>
        <thead><tr><th scope="col">Cluster</th><th scope="col">These Rules</th></tr></thead>
        <tbody>
          <?cs each:cluster = clusters ?>
            <tr>
              <th scope="row"><a href="<?cs var:cluster.url ?>"><?cs var:cluster.name ?></a></th>
              <td class="long-text"><?cs call:firewall_state(cluster) ?></td>
            </tr>
          <?cs /each ?>
        </tbody>
      </table></section>
    <?cs else ?><p class="card-body muted">No live cluster uses this group.</p><?cs /if ?>
  </div>

  <?cs call:fold_open("Whatever the Rules Say") ?>
  <dl class="facts">
    <?cs call:fact("Always let in", "The console, and the cluster's own nodes") ?>
    <?cs call:fact("Always closed to others", "Slurm's ports (TCP 6817-6819 and 61000-64999), and every node but the login node") ?>
    <?cs if:?operator_ranges ?><?cs call:fact("SSH is always open to the operator", operator_ranges) ?><?cs /if ?>
  </dl>
  <?cs call:fold_close() ?>

  <?cs if:?has_local ?><?cs call:local_ports_note() ?><?cs /if ?>
</div>
<?cs call:page_close() ?>

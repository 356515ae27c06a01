<?cs include!"console/parts/kit.cs" ?><?cs call:page_open(group.name) ?>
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
      <?cs call:table_open("Inbound rules") ?>
      <?cs each:rule = rules ?>
        <tr>
          <th scope="row" class="protocol"><?cs var:rule.protocol ?></th>
          <td><?cs call:or_dash(rule.ports) ?><?cs if:?rule.touches_slurm ?> <small>except Slurm's</small><?cs /if ?></td>
          <td><code><?cs var:rule.source ?></code><?cs if:?rule.anywhere ?> <span class="tag">anywhere</span><?cs /if ?></td>
          <?cs if:?rule.remove_url ?>
            <td class="center"><a class="button quiet square" href="<?cs var:rule.remove_url ?>" title="Remove"
                aria-label="Remove <?cs var:rule.described ?>" data-dialog><?cs call:icon("trash-2") ?></a></td>
          <?cs /if ?>
        </tr>
      <?cs /each ?>
      <?cs call:table_close() ?>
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
              <td class="long-text"><?cs call:pill(cluster.look) ?>
                <?cs if:?cluster.meaning ?><small><?cs var:cluster.meaning ?> <?cs var:cluster.error ?>
                  <?cs if:?cluster.operation_url ?><a href="<?cs var:cluster.operation_url ?>" data-dialog>See the output</a><?cs /if ?>
                </small><?cs /if ?></td>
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

  <?cs if:?has_local ?>
    <?cs call:banner_open("blue", "info") ?>
    <p>A cluster at a local site is reached only from the console's host, at the address in its SSH command, so the source
      is 127.0.0.1. Only TCP is published there. Ports from 1024 keep their number; lower ones gain 10000, so 80 is at 10080.
      A rule of more than 100 ports publishes only SSH, and a port that a program of the host has is left out.</p>
    <?cs call:banner_close() ?>
  <?cs /if ?>
</div>
<?cs call:page_close() ?>

<?cs def:rule_table(listed_rules, rules_label) ?>
  <?cs call:table_open(rules_label) ?>
  <?cs each:rule = listed_rules ?>
    <tr>
      <th scope="row" class="protocol"><?cs var:rule.protocol ?></th>
      <td><?cs call:or_dash(rule.ports) ?><?cs if:?rule.touches_slurm ?> <small>except Slurm's</small><?cs /if ?></td>
      <td><code><?cs var:rule.source ?></code><?cs if:?rule.anywhere ?> <span class="tag">anywhere</span><?cs /if ?></td>
      <?cs if:?rule.remove_url ?>
        <td class="center entry-actions">
          <a class="button quiet square" href="<?cs var:rule.source_url ?>" title="Change Source"
             aria-label="Change the source of <?cs var:rule.described ?>" data-dialog><?cs call:icon("pencil") ?></a>
          <a class="button quiet square" href="<?cs var:rule.remove_url ?>" title="Remove"
             aria-label="Remove <?cs var:rule.described ?>" data-dialog><?cs call:icon("trash-2") ?></a>
        </td>
      <?cs /if ?>
    </tr>
  <?cs /each ?>
  <?cs call:table_close() ?>
<?cs /def ?>

<?cs def:firewall_state(guarded) ?>
  <?cs call:pill(guarded.look) ?>
  <?cs if:?guarded.meaning ?><small><?cs var:guarded.meaning ?> <?cs var:guarded.error ?>
    <?cs if:?guarded.operation_url ?><a href="<?cs var:guarded.operation_url ?>" data-dialog>See the output</a><?cs /if ?>
  </small><?cs /if ?>
<?cs /def ?>

<?cs def:source_field() ?>
  <?cs call:text_field(form.source, "Source", "Source is required",
                       "An address or a range, IPv4 or IPv6. Anywhere is 0.0.0.0/0 or ::/0. The console sees you as " + address + ".") ?>
<?cs /def ?>

<?cs def:sharing_note() ?>
  <?cs if:?clusters ?>
    <?cs call:banner_open("blue", "info") ?>
    <p>These clusters get the rule. Nothing restarts.</p><?cs call:chips(clusters, "server") ?>
    <?cs call:banner_close() ?>
  <?cs /if ?>
<?cs /def ?>

<?cs def:local_ports_note() ?>
  <?cs call:banner_open("blue", "info") ?>
  <p>A cluster at a local site is reached only from the console's host, at the address in its SSH command, so the source
    is 127.0.0.1. Only TCP is published there. Ports from 1024 keep their number; lower ones gain 10000, so 80 is at 10080.
    A rule of more than 100 ports publishes only SSH, and a port that a program of the host has is left out.</p>
  <?cs call:banner_close() ?>
<?cs /def ?>

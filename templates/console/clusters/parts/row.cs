<tr id="cluster-<?cs var:row.name ?>">
<th scope="row"><a href="<?cs var:row.url ?>/details"><?cs var:row.name ?></a></th>
<td class="secondary"><?cs call:or_dash(row.created_by) ?></td>
<td class="secondary"><?cs var:row.plan ?><?cs if:?row.private ?> (Private Cluster)<?cs /if ?><?cs if:?row.simulated ?> <?cs call:simulated_tag() ?><?cs /if ?></td>
<td class="number secondary"><?cs var:row.workers ?></td>
<td class="secondary"><?cs call:time(row.created_at) ?></td>
<td class="center secondary"><?cs if:!?may_connect ?><?cs call:no_data() ?><?cs elif:?row.connect_obstacle ?>
<button type="button" class="button quiet square" aria-disabled="true" aria-label="Connect to <?cs var:row.name ?>"
 title="<?cs var:row.connect_obstacle ?>"><?cs call:icon("square-terminal") ?></button><?cs else ?>
<a class="button quiet square" href="<?cs var:row.url ?>/actions/connect" aria-label="Connect to <?cs var:row.name ?>"
 title="Connect" data-dialog><?cs call:icon("square-terminal") ?></a><?cs /if ?></td>
<td><?cs call:status_pill(row.status) ?><?cs if:?row.trouble ?> <?cs call:trouble_pill(row.trouble) ?><?cs /if ?></td>
<td class="center"><a class="button quiet square" href="<?cs var:row.url ?>/actions"
 aria-label="Actions for <?cs var:row.name ?>" data-menu><?cs call:icon("ellipsis-vertical") ?></a></td>
</tr>

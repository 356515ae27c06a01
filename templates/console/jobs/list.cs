<?cs include!"console/clusters/macros/tab.cs" ?>
<?cs def:job_filter(filter_name, filter_label, filter_field) ?>
  <input type="search" name="<?cs var:filter_name ?>" value="<?cs var:filter_field.value ?>" maxlength="<?cs var:filter.limit ?>"
         placeholder="<?cs var:filter_label ?>" aria-label="<?cs var:filter_label ?>" autocomplete="off">
<?cs /def ?>
<?cs call:tab_open() ?>
<div id="accounting-note"<?cs if:!?accounting.trouble ?> hidden<?cs /if ?>><?cs
  if:?accounting.trouble ?><?cs call:snapshot_note(accounting) ?><?cs /if ?></div>
<div class="job-counters" id="job-counters">
  <?cs call:tab_row(views, "Queue or history") ?>
  <?cs each:counter = counters ?>
    <a class="job-counter <?cs var:counter.tone ?>" href="<?cs var:counter.url ?>"<?cs if:?counter.current ?> aria-current="true"<?cs /if ?>><?cs
      call:icon(counter.icon) ?><strong><?cs var:counter.count ?></strong> <?cs var:counter.label ?></a>
  <?cs /each ?>
</div>
<div class="card" id="jobs">
  <div class="toolbar" id="job-toolbar">
    <form class="job-filters" id="job-filters" role="search" method="get" action="<?cs var:filter.url ?>" data-search>
      <?cs call:job_filter("q", "Search id, name or comment", filter.q) ?>
      <?cs call:job_filter("user", "User", filter.user) ?>
      <?cs call:job_filter("partition", "Partition", filter.partition) ?>
      <?cs call:job_filter("node", "Node", filter.node) ?>
      <?cs each:field = kept ?><input type="hidden" name="<?cs var:field.name ?>" value="<?cs var:field.value ?>"><?cs /each ?>
      <button type="submit" class="button no-js-only">Filter</button>
    </form>
    <div class="filters" role="status">
      <?cs each:chip = chips ?>
        <a class="chip" href="<?cs var:chip.url ?>" title="Remove this filter"><span><?cs var:chip.label ?>: <?cs
          var:chip.value ?></span><?cs call:icon("x") ?></a>
      <?cs /each ?>
      <?cs if:?chips ?><span class="muted"><?cs var:matches ?></span><?cs /if ?>
    </div>
  </div>
  <?cs if:?jobs ?>
    <?cs call:table_open("Jobs") ?>
<?cs each:row = jobs ?><tr>
<th scope="row" class="job-id"><a href="<?cs var:row.url ?>"><?cs var:row.id ?></a><?cs
  if:?row.array ?> <span class="tag">array</span><?cs /if ?></th>
<td><span class="job-name"><?cs var:row.name ?></span></td>
<td class="secondary"><a href="<?cs var:row.user_url ?>"><?cs var:row.user ?></a></td>
<td class="secondary"><?cs var:row.partition ?></td>
<td><div class="chips"><?cs if:?row.array ?><?cs each:part = row.states ?><span class="pill <?cs var:part.tone ?>"><?cs
  call:icon(part.icon) ?><?cs var:part.count ?> <?cs var:part.label ?></span> <?cs /each ?><?cs
  else ?><?cs call:pill(row.state) ?> <?cs /if ?><?cs call:trouble_pill(row.silence) ?> <?cs call:trouble_pill(row.idle) ?></div></td>
<td class="number secondary"><?cs var:row.gpus ?></td>
<td class="secondary"><?cs call:time(row.at) ?></td>
<td class="secondary job-note"><?cs if:?row.note ?><?cs var:row.note ?><?cs elif:!?row.array ?><?cs call:or_dash(row.node_list) ?><?cs /if ?><?cs
  if:?row.array ?><small><a href="<?cs var:row.url ?>"><?cs var:row.array ?></a></small><?cs
  elif:?row.elapsed ?><small class="muted">Run time <?cs var:row.elapsed ?></small><?cs
  elif:?row.expected_at.iso ?><small class="muted">Slurm expects it to start <?cs call:time(row.expected_at) ?></small><?cs /if ?></td>
</tr><?cs /each ?>
    <?cs call:table_close() ?>
    <?cs call:table_pager("page-sizes") ?>
  <?cs elif:(?history && !?is_over && !?accounting.age) || (!?history && !?snapshot.age) ?>
    <?cs call:empty_open("clock", "No data yet") ?><p>Jobs show here once Slurm has answered.</p><?cs call:empty_close() ?>
  <?cs elif:?chips ?>
    <?cs call:empty_open("search-x", "No job matches") ?><p>Remove a filter to see more.</p><?cs call:empty_close() ?>
  <?cs elif:?history ?>
    <?cs if:?is_over ?><?cs call:empty_open("history", "The history has no jobs") ?><?cs
      else ?><?cs call:empty_open("history", "No job has finished yet") ?><?cs /if ?><?cs call:empty_close() ?>
  <?cs elif:?snapshot.trouble ?>
    <?cs call:empty_open("clock", "The queue is not known") ?><p>It had no jobs when the controller last answered.</p><?cs call:empty_close() ?>
  <?cs else ?>
    <?cs call:empty_open("list", "The queue is empty") ?>
    <p>Connect to the login node and submit a job with <code>sbatch</code>.</p>
    <?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs if:?accounting.poll && !?accounting.trouble ?>
  <p class="muted" id="accounting-awaited" data-poll="<?cs var:accounting.poll ?>">Asking accounting for newer records…</p>
<?cs /if ?>
<?cs call:tab_close() ?>

<?cs include!"console/machines/macros/fields.cs" ?><?cs call:page_open("Machines") ?>
<?cs call:header_open("Machines", "Your own servers, which clusters at pool sites are made from.") ?>
  <?cs call:refresh_button() ?>
  <?cs call:link_button("/register-machines", "Register Machines", "plus", "primary") ?>
<?cs call:header_close() ?>
<div id="machine-offers" class="machine-offers" data-live><?cs if:?offers ?>
  <?cs call:banner_open("amber", "key-round") ?>
  <p>Drover does not log in to <?cs var:offers ?> until you accept a host key.</p>
  <div class="buttons"><?cs call:dialog_button("/machine-keys", "Review Host Keys", "key-round", "") ?></div>
  <?cs call:banner_close() ?>
<?cs /if ?></div>
<div class="card">
  <div class="toolbar">
    <?cs call:table_search("Search machines") ?>
    <form class="machine-filters" method="get" action="/machines">
      <input type="hidden" name="q" value="<?cs var:table.search.value ?>">
      <select name="state" aria-label="State"><?cs call:machine_options(form.state, "Any state") ?></select>
      <select name="site" aria-label="Site"><?cs call:machine_options(form.site, "Any site") ?></select>
      <select name="plan" aria-label="Plan"><?cs call:machine_options(form.plan, "Any plan") ?></select>
      <button type="submit" class="button">Filter</button>
      <?cs if:?filtered ?><a class="chip" href="/machines"><span>Clear filters</span><?cs call:icon("x") ?></a><?cs /if ?>
    </form>
  </div>
  <div id="machines" data-live<?cs if:?changing ?> data-poll="2000"<?cs /if ?>>
    <?cs if:?machines ?>
      <?cs call:table_open("Machines") ?>
      <?cs each:row = machines ?>
        <tr id="machine-<?cs var:row.name ?>">
          <th scope="row"><div><a href="<?cs var:row.url ?>"><?cs var:row.name ?></a></div><small><?cs var:row.ssh ?></small></th>
          <td class="secondary"><?cs var:row.site ?><small><?cs var:row.switch ?></small></td>
          <td class="secondary"><?cs var:row.plan ?></td>
          <td class="secondary">
            <?cs if:?row.hardware ?>
              <?cs if:?row.hardware.gpus ?><?cs var:row.hardware.gpus ?> × <?cs var:row.hardware.gpu_model ?>, <?cs /if ?>
              <?cs var:row.hardware.cpus ?> CPUs, <?cs call:or_dash(row.hardware.memory) ?><small><?cs var:row.hardware.os ?></small>
            <?cs else ?><?cs call:no_data() ?><?cs /if ?>
          </td>
          <td class="secondary">
            <?cs if:?row.cluster ?><div><a href="<?cs var:row.cluster_url ?>"><?cs var:row.cluster ?></a></div><small><?cs var:row.node ?></small>
            <?cs else ?><?cs call:no_data() ?><?cs /if ?>
          </td>
          <td>
            <?cs call:status_pill(row.status) ?>
            <small><?cs if:?row.checking ?>Checking…<?cs elif:?row.offer.before ?>Host key changed<?cs else ?><?cs var:row.summary ?><?cs /if ?></small>
            <?cs if:?row.restriction ?><small class="restriction"><?cs var:row.restriction ?></small><?cs /if ?>
          </td>
        </tr>
      <?cs /each ?>
      <?cs call:table_close() ?>
      <?cs call:table_pager("page-sizes") ?>
    <?cs elif:?table.search.clear_url || ?filtered ?>
      <?cs call:empty_open("search-x", "No machine matches") ?>
      <p>Search looks at the name, address, switch, GPU model and cluster.</p>
      <?cs call:link_button("/machines", "Show all machines", "x", "") ?>
      <?cs call:empty_close() ?>
    <?cs else ?>
      <?cs call:empty_open("server", "No machines yet") ?>
      <p>A head node and two GPU servers are enough. They need only Debian or Ubuntu, and SSH.</p>
      <?cs call:link_button("/register-machines", "Register your first machine", "plus", "") ?>
      <?cs call:empty_close() ?>
    <?cs /if ?>
  </div>
</div>
<?cs call:page_close() ?>

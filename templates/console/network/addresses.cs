<?cs include!"console/network/macros/network.cs" ?>
<?cs call:page_open("Addresses") ?>
<?cs call:header_open("Addresses", "Where this project's login nodes are reached.") ?>
  <?cs call:refresh_button() ?>
  <?cs if:?reserve_url ?><?cs call:dialog_button(reserve_url, "Reserve Address", "plus", "primary") ?><?cs /if ?>
<?cs call:header_close() ?>
<div class="stack" id="addresses" data-live<?cs if:?awaited ?> data-poll="2000"<?cs /if ?>>
  <div class="card wraps-rows">
    <?cs if:?addresses ?>
      <?cs call:table_open("The project's addresses") ?>
      <?cs each:row = addresses ?>
        <tr>
          <?cs call:address_cells(row) ?>
          <td class="secondary"><?cs var:row.site ?></td>
          <td><?cs if:?row.cluster_url ?><a href="<?cs var:row.cluster_url ?>"><?cs var:row.cluster ?></a><?cs
            else ?><?cs call:or_dash(row.cluster) ?><?cs /if ?></td>
          <td><?cs call:address_status(row) ?><?cs
            if:?row.stranded ?><small class="remark">The cluster has ended. Drover keeps trying, and gives the address to nobody meanwhile.</small><?cs /if ?></td>
          <?cs if:?reserve_url ?><td class="center"><?cs call:address_buttons(row) ?></td><?cs /if ?>
        </tr>
      <?cs /each ?>
      <?cs call:table_close() ?>
    <?cs else ?>
      <?cs call:empty_open("globe", "No addresses yet") ?>
      <p>A new cluster gets a Floating address, if its site has some. Reserve one to keep it from cluster to cluster.</p>
      <?cs call:empty_close() ?>
    <?cs /if ?>
  </div>
  <div class="card">
    <div class="card-title"><h2>Where They Come From</h2></div>
    <section class="table-scroll" aria-label="The sites' ranges" tabindex="0"><table>
      <thead><tr><th scope="col">Site</th><th scope="col">Public Addresses</th><th scope="col">VPC Ranges</th></tr></thead>
      <tbody>
        <?cs each:site = sites ?>
          <tr>
            <th scope="row"><?cs var:site.name ?><?cs
              if:?site.is_local ?> <small class="below">Only from the console's host</small><?cs /if ?></th>
            <td><?cs if:?site.public ?><?cs call:chips(site.public, "globe") ?><?cs
              else ?><span class="muted">The machines' own</span><?cs /if ?></td>
            <td><?cs call:chips(site.vpc, "network") ?></td>
          </tr>
        <?cs /each ?>
      </tbody>
    </table></section>
  </div>
</div>
<?cs call:page_close() ?>

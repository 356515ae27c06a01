<?cs call:page_open("Private Clusters") ?>
<?cs call:header_open("Private Clusters", "Nodes reserved for this project. Each reservation is billed whole, used or not; clusters on it cost nothing more.") ?>
  <?cs if:?reserve_url ?><?cs call:dialog_button(reserve_url, "Reserve Nodes", "plus", "primary") ?><?cs /if ?>
<?cs call:header_close() ?>
<div class="stack">
  <?cs each:reserved = reservations ?>
    <div class="card reservation">
      <div class="card-title">
        <h2><?cs var:reserved.name ?></h2>
        <?cs if:?reserved.change_url ?>
          <a class="button" href="<?cs var:reserved.change_url ?>" aria-label="Change <?cs var:reserved.name ?>" data-dialog>Change</a>
          <a class="button" href="<?cs var:reserved.end_url ?>" aria-label="End <?cs var:reserved.name ?>" data-dialog>End</a>
        <?cs /if ?>
      </div>
      <div class="card-body">
        <dl class="facts">
          <div><dt>Plan</dt><dd><?cs var:reserved.plan ?> <?cs if:?reserved.simulated ?><?cs call:simulated_tag() ?><?cs /if ?></dd></div>
          <div><dt>Nodes</dt><dd><?cs var:reserved.used ?> of <?cs var:reserved.nodes ?> in use, <?cs var:reserved.free ?> free
            <progress max="<?cs var:reserved.nodes ?>" value="<?cs var:reserved.used ?>" aria-label="Nodes in use"></progress>
            <?cs if:?reserved.missing ?><small><b>No machine for <?cs var:reserved.missing ?>.</b> An operator can bring machines back, or shrink the reservation.</small><?cs /if ?></dd></div>
          <div><dt>Price</dt><dd><?cs var:reserved.hourly ?> an hour<small><?cs var:reserved.node_hourly ?> for each node</small></dd></div>
          <div><dt>Clusters</dt><dd>
            <?cs if:?reserved.clusters ?>
              <ul class="chips">
                <?cs each:link = reserved.clusters ?>
                  <li><a class="chip" href="<?cs var:link.url ?>"><?cs call:icon("server") ?><?cs var:link.name ?></a></li>
                <?cs /each ?>
              </ul>
            <?cs else ?><?cs call:no_data() ?><?cs /if ?>
          </dd></div>
          <div><dt>Reserved At</dt><dd><?cs call:time(reserved.created_at) ?></dd></div>
          <div><dt>Ends At</dt><dd>
            <?cs if:?reserved.ends_at.iso ?><?cs call:time(reserved.ends_at) ?><small>Clusters then go on as On-Demand</small>
            <?cs else ?>No end is set<?cs /if ?>
          </dd></div>
        </dl>
      </div>
    </div>
  <?cs /each ?>
  <?cs if:!?reservations ?>
    <div class="card">
      <?cs call:empty_open("lock", "No Private Clusters") ?>
      <p>An operator can reserve nodes of a plan, so that they are always there for this project.</p>
      <?cs call:empty_close() ?>
    </div>
  <?cs /if ?>
</div>
<?cs call:page_close() ?>

<?cs include!"console/catalog/macros/catalog.cs" ?>
<?cs call:catalog_open() ?>
  <?cs call:dialog_button("/catalog/image-families/new", "Add Family", "plus", "") ?>
  <?cs if:?families ?><?cs call:dialog_button("/catalog/images/new", "Add Version", "plus", "primary") ?><?cs /if ?>
<?cs call:catalog_tabs() ?>
<?cs each:family = families ?>
  <div class="card">
    <div class="card-title family-title">
      <div><h2><?cs var:family.title ?> <span class="tag"><?cs var:family.name ?></span></h2><small><?cs var:family.description ?></small></div>
      <?cs call:entry_buttons(family) ?>
    </div>
    <?cs if:?family.versions ?>
      <div class="wraps-rows">
      <?cs call:table_open("Versions of " + family.name) ?>
      <?cs each:version = family.versions ?>
        <tr>
          <th scope="row">
            <?cs var:version.name ?>
            <?cs if:?version.latest ?><span class="tag">Latest</span><?cs /if ?>
            <?cs if:?version.opt_in ?><span class="tag" title="Only for whoever chooses it">opt-in</span><?cs /if ?>
            <?cs if:?version.gpu ?><span class="tag">GPU</span><?cs /if ?>
            <?cs if:?version.untested ?><span class="tag" title="Nobody has run this version yet">untested</span><?cs
            elif:?version.unproven ?><span class="tag" title="It can be the default once a worker has passed its test job with it">not run yet</span><?cs /if ?>
            <small class="below remark"><?cs var:version.notes ?></small>
          </th>
          <td><?cs var:version.system ?></td>
          <td>
            <?cs var:version.slurm ?>
            <?cs if:?version.past_support ?><span class="tag" title="<?cs var:version.past_support ?>">past support</span><?cs /if ?>
            <?cs if:?version.declared ?><small>Not yet confirmed</small><?cs elif:?version.other_slurm ?><small><?cs var:version.other_slurm ?></small><?cs /if ?>
          </td>
          <td><?cs var:version.providers ?></td>
          <td>
            <?cs var:version.contents ?>
            <?cs if:?version.files_url ?><small><a href="<?cs var:version.files_url ?>"><?cs var:version.files ?></a></small><?cs /if ?>
            <?cs if:?version.sources_url ?><small><a href="<?cs var:version.sources_url ?>"><?cs var:version.sources ?></a></small><?cs /if ?>
            <?cs if:?version.lack ?><span class="pill amber"><?cs call:icon("triangle-alert") ?>Incomplete source</span><?cs /if ?>
          </td>
          <td class="center entry-actions"><?cs call:entry_buttons(version) ?></td>
        </tr>
      <?cs /each ?>
      <?cs call:table_close() ?>
      </div>
    <?cs else ?><p class="card-body muted">No versions yet.</p><?cs /if ?>
  </div>
<?cs /each ?>
<?cs if:!?families ?>
  <div class="card">
    <?cs call:empty_open("layers", "No images yet") ?><p>Add a family, and then its versions.</p><?cs call:empty_close() ?>
  </div>
<?cs /if ?>
<?cs call:page_close() ?>

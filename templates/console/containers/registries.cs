<?cs call:page_open("Registries") ?>
<?cs call:header_open("Registries", "Credentials for private container images, which every member's jobs can use.") ?>
  <?cs if:?add_url ?><?cs call:dialog_button(add_url, "Add Registry", "plus", "primary") ?><?cs /if ?>
<?cs call:header_close() ?>
<div class="card">
  <?cs if:?registries ?>
    <?cs call:table_open("Registries") ?>
    <?cs each:registry = registries ?>
      <tr id="<?cs var:registry.id ?>">
        <th scope="row" class="long-text"><?cs var:registry.address ?></th>
        <td class="long-text"><?cs if:?registry.username ?><?cs var:registry.username ?> <small>with a stored password</small><?cs
          elif:?registry.has_credentials ?>Stored<?cs else ?>None<?cs /if ?></td>
        <td class="secondary"><?cs if:?registry.plain_http ?><span class="pill amber"><?cs call:icon("shield-off") ?>Plain HTTP</span><?cs
          else ?>HTTPS<?cs if:?registry.has_certificate ?> <small>with its own CA</small><?cs /if ?><?cs /if ?></td>
        <td class="secondary"><?cs call:time(registry.changed_at) ?></td>
        <?cs if:?registry.url ?>
          <td class="center entry-actions">
            <a class="button quiet square" href="<?cs var:registry.url ?>/edit" title="Edit"
               aria-label="Edit <?cs var:registry.address ?>" data-dialog><?cs call:icon("pencil") ?></a>
            <a class="button quiet square" href="<?cs var:registry.url ?>/remove" title="Remove"
               aria-label="Remove <?cs var:registry.address ?>" data-dialog><?cs call:icon("trash-2") ?></a>
          </td>
        <?cs /if ?>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  <?cs else ?>
    <?cs call:empty_open("container", "No registries yet") ?>
    <p>Public images need none. An admin adds one for private images, or for a registry with its own certificate.</p>
    <?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<section class="card" id="registry-clusters" aria-label="On the clusters"<?cs if:?is_unsettled ?> data-poll="2000"<?cs /if ?><?cs
  if:!?clusters ?> hidden<?cs /if ?>>
  <?cs if:?clusters ?>
    <div class="card-title"><h2>On the Clusters</h2></div>
    <div class="card-body">
      <dl class="facts">
        <?cs each:cluster = clusters ?>
          <div>
            <dt><a href="<?cs var:cluster.url ?>"><?cs var:cluster.name ?></a></dt>
            <dd><?cs if:!?cluster.lacking ?><span class="pill green"><?cs call:icon("circle-check") ?>On every node</span>
              <?cs elif:?cluster.under_way ?><span class="pill blue"><?cs call:icon("loader-circle") ?>Sending</span>
              <?cs else ?><span class="pill amber"><?cs call:icon("triangle-alert") ?>Partly applied</span>
                <small>The last change has yet to reach <?cs var:cluster.lacking ?>. Drover sends it again by itself.</small>
              <?cs /if ?></dd>
          </div>
        <?cs /each ?>
      </dl>
    </div>
  <?cs /if ?>
</section>
<?cs call:page_close() ?>

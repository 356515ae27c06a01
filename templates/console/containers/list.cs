<?cs include!"console/clusters/macros/tab.cs" ?><?cs include!"console/containers/macros/runtimes.cs" ?>
<?cs call:tab_open() ?>
<div><?cs call:back_link(details_url, "Details") ?></div>

<?cs call:fold_open("Containers") ?>
<div class="stack"><?cs call:runtime_facts() ?></div>
<?cs call:fold_close() ?>

<div class="card container-images" id="container-images"<?cs if:?imports ?> data-poll="2000"<?cs /if ?>>
  <div class="toolbar">
    <h2>Cached Images</h2>
    <div class="buttons">
      <?cs call:link_button(registries_url, "Registries", "key-round", "") ?>
      <?cs if:?cache_url && ?obstacle ?>
        <button type="button" class="button" disabled aria-describedby="cache-obstacle"><?cs call:icon("download") ?>Cache Image</button>
      <?cs elif:?cache_url ?><?cs call:dialog_button(cache_url, "Cache Image", "download", "primary") ?><?cs /if ?>
    </div>
    <?cs if:?obstacle ?><p class="hint" id="cache-obstacle"><?cs var:obstacle ?></p><?cs /if ?>
  </div>
  <?cs if:?images || ?imports ?>
    <?cs call:table_open("Cached images") ?>
    <?cs each:import = imports ?>
      <tr id="<?cs var:import.id ?>">
        <th scope="row"><?cs var:import.name ?> <small><?cs var:import.source ?></small></th>
        <td>Importing…<?cs if:?import.written ?> <small><?cs var:import.written ?> written so far</small><?cs /if ?></td>
        <td class="number secondary"><?cs call:no_data() ?></td>
        <td class="secondary"><?cs call:no_data() ?></td>
        <td class="center">
          <a class="button quiet square" href="<?cs var:import.url ?>" aria-label="View the steps of <?cs var:import.name ?>"
             title="View steps" data-dialog><?cs call:icon("list-checks") ?></a>
        </td>
      </tr>
    <?cs /each ?>
    <?cs each:image = images ?>
      <tr id="<?cs var:image.id ?>">
        <th scope="row"><?cs var:image.name ?> <small><?cs var:image.source ?></small></th>
        <td><?cs call:copy_row(image.id + "-command", image.command, "the srun line of " + image.name) ?></td>
        <td class="number secondary"><?cs var:image.size ?></td>
        <td class="secondary"><?cs call:time(image.cached_at) ?></td>
        <td class="center">
          <?cs if:?image.forget_url ?>
            <a class="button quiet square" href="<?cs var:image.forget_url ?>" aria-label="Remove <?cs var:image.name ?> from the list"
               title="Remove from the list" data-dialog><?cs call:icon("x") ?></a>
          <?cs /if ?>
        </td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  <?cs else ?>
    <?cs call:empty_open("container", "No cached images yet") ?>
    <p>An admin imports an image once onto a shared volume. Every member can then run it on every worker.</p>
    <?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs call:tab_close() ?>

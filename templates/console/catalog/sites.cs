<?cs include!"console/catalog/macros/catalog.cs" ?>
<?cs call:catalog_open() ?><?cs call:dialog_button("/catalog/sites/new", "Add Site", "plus", "primary") ?><?cs call:catalog_tabs() ?>
<div class="card">
  <?cs if:?sites ?>
    <?cs call:table_open("Sites") ?>
    <?cs each:site = sites ?>
      <tr>
        <th scope="row"><?cs var:site.name ?> <small class="below"><?cs var:site.title ?></small></th>
        <td><?cs var:site.provider ?><?cs if:?site.trusting ?><small>Projects trust each other</small><?cs /if ?></td>
        <td><?cs call:or_dash(site.mirror) ?></td>
        <td><?cs call:chips(site.commands, "terminal") ?></td>
        <td><?cs call:chips(site.public, "globe") ?></td>
        <td><?cs call:chips(site.vpc, "network") ?></td>
        <td class="center entry-actions"><?cs call:entry_buttons(site) ?></td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  <?cs else ?>
    <?cs call:empty_open("server", "No sites yet") ?><p>A site is a place whose machines share a network and volumes.</p><?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs call:page_close() ?>

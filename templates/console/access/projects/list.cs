<?cs call:page_open("Projects") ?>
<?cs call:header_open("Projects", "Each has its own people, clusters, keys, security groups and credit.") ?>
  <?cs call:dialog_button("/create-project", "Create Project", "plus", "primary") ?>
<?cs call:header_close() ?>
<div class="card">
  <?cs call:table_open("Projects") ?>
  <?cs each:project = projects ?>
    <tr>
      <th scope="row"><a href="<?cs var:project.url ?>"><?cs var:project.name ?></a></th>
      <td><?cs call:chips(project.admins, "user") ?></td>
      <td class="number"><?cs var:project.people ?></td>
      <td class="center"><a class="button quiet square" href="<?cs var:project.settings_url ?>" title="Settings"
          aria-label="Settings of <?cs var:project.name ?>"><?cs call:icon("settings") ?></a></td>
    </tr>
  <?cs /each ?>
  <?cs call:table_close() ?>
</div>
<?cs call:page_close() ?>

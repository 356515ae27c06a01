<?cs call:dialog_open("Slurm Configuration History", "drawer") ?>
<div class="dialog-body" data-dialog>
  <?cs if:?versions ?>
    <div class="card">
      <?cs call:table_open("Versions") ?>
      <?cs each:row = versions ?>
        <tr>
          <th scope="row"><a href="<?cs var:row.url ?>"><?cs var:row.name ?></a></th>
          <td><?cs var:row.summary ?></td>
          <td><?cs call:pill(row.look) ?></td>
          <td class="secondary"><?cs var:row.author ?></td>
          <td class="secondary"><?cs call:time(row.created_at) ?></td>
        </tr>
      <?cs /each ?>
      <?cs call:table_close() ?>
      <?cs call:table_pager("versions-pager") ?>
    </div>
    <?cs if:?clear_url ?><p><a href="<?cs var:clear_url ?>">Go back to Drover's own settings</a></p><?cs /if ?>
  <?cs else ?>
    <?cs call:empty_open("history", "No versions yet") ?>
    <p><?cs var:cluster.name ?> runs with Drover's own settings. Every change is kept here.</p>
    <?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs call:dialog_close() ?>

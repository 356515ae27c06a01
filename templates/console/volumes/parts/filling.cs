<?cs call:fold_open("How to Fill It") ?>
<div class="stack">
  <?cs if:!?is_local ?>
    <p>Clusters mount this dataset read-only, so it is filled at its source<?cs
      if:?volume.source ?>, <code><?cs var:volume.source ?></code><?cs else ?>, by an operator<?cs /if ?>. Copy the files into that
      folder on the file server, or on each machine that has its own copy, and make them readable with
      <code>chmod -R a+rX</code>. Running clusters see them without a new mount.</p>
  <?cs elif:?filling.obstacle ?>
    <p><?cs var:filling.obstacle ?></p>
  <?cs else ?>
    <ol class="filling-steps">
      <li>
        <p>A project admin mounts it for filling on a running cluster, at a path of its own. Its other mounts stay read-only.</p>
        <?cs if:?filling.clusters ?>
          <div class="buttons">
            <?cs each:host = filling.clusters ?><?cs call:dialog_button(host.url, host.label, "upload", "") ?><?cs /each ?>
          </div>
        <?cs /if ?>
      </li>
      <li>
        <p>Copy the files to that path with your own login, on the console's host or in a job. From another computer, add
          <code>-J CONSOLE_HOST</code>. The files must be readable by all.</p>
        <?cs each:copy = filling.commands ?><?cs if:?copy.text ?><?cs call:copy_row(copy.id, copy.text, "the command") ?><?cs /if ?><?cs /each ?>
      </li>
      <li><p>Unmount that path on the cluster's Volumes tab. The files stay, and no node can change them.</p></li>
    </ol>
  <?cs /if ?>
</div>
<?cs call:fold_close() ?>

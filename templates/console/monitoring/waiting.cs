<?cs call:dialog_open(cluster.name, "") ?>
<div class="dialog-body" id="waiting" data-live>
  <?cs if:?task_error ?><?cs call:banner("red", "circle-x", task_error) ?>
  <?cs else ?><p class="snapshot-age" role="status" data-poll="500"><?cs call:icon("loader-circle") ?>Waiting for the cluster…</p><?cs /if ?>
</div>
<div class="dialog-footer"><a class="button" href="<?cs var:dialog.back_url ?>" data-close>Back</a></div>
<?cs call:dialog_close() ?>

<?cs call:page_open("Welcome") ?>
<?cs call:header_open("Welcome", "") ?><?cs call:header_close() ?>
<div class="card">
  <?cs call:empty_open("folder", "You are in no project yet") ?>
  <p>Clusters, keys and volumes belong to a project. Ask an operator to add you to one.</p>
  <?cs call:empty_close() ?>
</div>
<?cs call:page_close() ?>

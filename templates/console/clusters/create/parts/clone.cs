<?cs if:?clone.source ?>
  <?cs call:banner("blue", "copy", "Filled in from " + clone.source + ". Nothing is created until you submit.") ?>
<?cs /if ?>
<?cs if:?clone.notes ?>
  <?cs call:banner_open("amber", "triangle-alert") ?>
  <p><strong>Not everything could be carried over</strong></p>
  <ul class="clone-notes"><?cs each:clone_note = clone.notes ?><li><?cs var:clone_note ?></li><?cs /each ?></ul>
  <?cs call:banner_close() ?>
<?cs /if ?>
<?cs if:?auto_repair ?>
  <input type="hidden" name="auto_repair" value="<?cs var:auto_repair ?>">
  <?cs call:banner("blue", "shield-check", "Auto-repair is set to " + auto_repair + ", as on the original. You can change that on the Nodes tab.") ?>
<?cs /if ?>

<?cs call:dialog_open("Actions: " + cluster.name, "") ?>
<div class="dialog-body">
  <div data-menu-content>
    <?cs call:action_items(actions) ?>
    <?cs if:!?actions ?><p class="menu-item muted">Your role has no actions on this cluster.</p><?cs /if ?>
  </div>
</div>
<?cs call:dialog_close() ?>

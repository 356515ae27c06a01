<?cs include!"console/operations/macros/operation.cs" ?>
<?cs include!"console/monitoring/macros/snapshot.cs" ?>
<?cs include!"console/repair/macros/incident.cs" ?>
<?cs # A tab's content goes between these two. ?>
<?cs def:tab_open() ?><?cs call:page_open(cluster.name) ?>
<div class="crumbs">
  <?cs call:back_link(list_url, "Training Clusters") ?>
  <button type="button" class="button quiet" popovertarget="switcher">Select Training Cluster<?cs
    call:icon("chevrons-up-down") ?></button>
  <?cs call:link_menu("switcher", switcher) ?>
  <?cs call:link_button(tab_manual, "Help", "circle-help", "quiet help") ?>
</div>
<div class="page-header" id="cluster-header" data-live data-poll="<?cs if:?changing ?>1000<?cs else ?>10000<?cs /if ?>">
  <div class="title-row">
    <h1><?cs var:cluster.name ?></h1>
    <span role="status"><?cs call:status_pill(status) ?></span>
    <?cs call:trouble_pill(snapshot.trouble) ?>
    <?cs if:?gaps_pill ?><a class="pill amber" href="<?cs var:gaps_pill.url ?>"><?cs call:icon("triangle-alert") ?><?cs var:gaps_pill.label ?></a><?cs /if ?>
  </div>
  <div class="buttons">
    <?cs if:?refresh_url ?><?cs call:fresh_button(refresh_url) ?><?cs else ?><?cs call:refresh_button() ?><?cs /if ?>
    <?cs call:action_button(action.connect) ?>
    <?cs if:?restart_url ?><?cs call:dialog_button(restart_url, "Restart Workers", "rotate-cw", "") ?><?cs /if ?>
    <?cs call:dialog_button(activity_url, "Activity", "history", "") ?>
    <?cs if:?actions ?>
      <button type="button" class="button" id="actions-button" popovertarget="actions-menu">Actions<?cs
        call:icon("chevron-down") ?></button>
      <div class="menu" id="actions-menu" popover><?cs call:action_items(actions) ?></div>
    <?cs /if ?>
  </div>
</div>
<div class="stack" id="cluster-banner" data-live><?cs call:repair_banners() ?><?cs each:announced = operations ?><?cs
  if:?announced.finished ?><?cs call:failure_banner(announced) ?><?cs
  else ?><?cs call:progress_banner(announced) ?><?cs /if ?><?cs /each
?></div>
<?cs call:tab_row(tabs, "Cluster") ?>
<div class="stack" id="cluster-tab" data-live>
<div id="snapshot"<?cs if:!?dated ?> hidden<?cs /if ?>><?cs if:?dated ?><?cs call:snapshot_note(snapshot) ?><?cs /if ?></div>
<?cs /def ?>
<?cs def:tab_close() ?></div><?cs call:page_close() ?><?cs /def ?>

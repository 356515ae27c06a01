<?cs call:form_dialog_open(title, "") ?>
<p>Remove <strong><?cs var:name ?></strong> from the catalog?</p>
<ul class="effects">
  <li class="lost"><?cs call:icon("triangle-alert") ?><span>It can no longer be chosen, and its name is free again.</span></li>
  <li><?cs call:icon("circle-check") ?><span>Clusters that have ended keep it in their records.</span></li>
  <?cs if:?has_files ?><li class="lost"><?cs call:icon("triangle-alert") ?><span>Any .deb files that were added to it are deleted.</span></li><?cs /if ?>
</ul>
<?cs call:form_dialog_close("Remove", "danger") ?>

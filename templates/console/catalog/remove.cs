<?cs include!"console/parts/kit.cs" ?><?cs call:form_dialog_open(title, "") ?>
<p>Remove <strong><?cs var:name ?></strong> from the catalog?</p>
<ul class="effects">
  <li>It can no longer be chosen, and its name is free again.</li>
  <li>Clusters that have ended keep it in their records.</li>
  <?cs if:?has_files ?><li>Any .deb files that were added to it are deleted.</li><?cs /if ?>
</ul>
<?cs call:form_dialog_close("Remove", "danger") ?>

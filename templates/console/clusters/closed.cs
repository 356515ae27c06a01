<?cs include!"console/clusters/macros/tab.cs" ?><?cs call:tab_open() ?>
<div class="card"><?cs call:empty_open("clock", closed) ?><?cs call:empty_close() ?></div>
<?cs call:tab_close() ?>

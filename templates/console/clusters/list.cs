<?cs include!"console/monitoring/macros/snapshot.cs" ?>
<?cs call:page_open("Manage Training Clusters") ?>
<?cs call:header_open("Manage Training Clusters", "Slurm clusters with a login node, GPU workers and shared storage.") ?>
  <?cs call:refresh_button() ?>
  <?cs call:link_button("/docs", "Documentation", "book-open", "") ?>
  <?cs if:?create_url ?><?cs call:link_button(create_url, "Create Training Cluster", "plus", "primary") ?><?cs /if ?>
<?cs call:header_close() ?>
<div id="credit-warning" data-live><?cs if:?credit_warning ?>
  <?cs call:banner_open("amber", "wallet") ?>
  <p><?cs var:credit_warning ?> <a href="<?cs var:billing_url ?>">See usage and billing</a></p>
  <?cs call:banner_close() ?>
<?cs /if ?></div>
<div class="card">
  <div class="toolbar"><?cs call:table_search("Search clusters") ?></div>
  <div id="clusters" data-live data-poll="<?cs if:?changing ?>2000<?cs else ?>10000<?cs /if ?>">
    <?cs if:?clusters ?>
      <?cs call:table_open("Training clusters") ?>
      <?cs each:row = clusters ?><?cs include!"console/clusters/parts/row.cs" ?><?cs /each ?>
      <?cs call:table_close() ?>
      <?cs call:table_pager("page-sizes") ?>
    <?cs elif:?table.search.clear_url ?>
      <?cs call:empty_open("search-x", "No cluster matches") ?>
      <p>Search looks at the name, creator, plan and status.</p>
      <?cs call:link_button(table.search.clear_url, "Clear search", "x", "") ?>
      <?cs call:empty_close() ?>
    <?cs else ?>
      <?cs call:empty_open("server", "No training clusters yet") ?>
      <?cs if:?create_url ?>
        <p>Choose a plan, a key and a volume, and Drover sets up a Slurm cluster that takes jobs over SSH.</p>
        <?cs call:link_button(create_url, "Create your first cluster", "plus", "") ?>
      <?cs else ?>
        <p>Clusters show here once an admin of this project creates one.</p>
      <?cs /if ?>
      <?cs call:empty_close() ?>
    <?cs /if ?>
  </div>
</div>
<?cs include!"console/clusters/parts/more.cs" ?>
<?cs call:page_close() ?>

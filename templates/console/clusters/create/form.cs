<?cs include!"console/access/ssh_keys/macros/fields.cs" ?>
<?cs include!"console/kit/macros/script_field.cs" ?>
<?cs def:section_open(section_id, section_title, section_icon) ?>
  <section class="card" id="<?cs var:section_id ?>">
    <h2 class="card-title"><?cs call:icon(section_icon) ?><?cs var:section_title ?></h2>
    <div class="card-body stack">
<?cs /def ?>
<?cs def:section_close() ?></div></section><?cs /def ?>
<?cs # Shows a choice only with the plans that it suits. ?>
<?cs def:for_offers(suiting)
  ?> data-shown-by="plan" data-shown-for="<?cs var:suiting.offers ?>"<?cs if:?suiting.unsuited ?> hidden disabled<?cs /if ?><?cs
/def ?>

<?cs call:page_open("Create Training Cluster") ?>
<?cs call:back_link(project_url + "/clusters", "Training Clusters") ?>
<?cs call:header_open("Create Training Cluster", "A controller, a login node and your workers, set up and tested with a first job.") ?>
<?cs call:header_close() ?>
<form class="form-with-summary" method="post" action="<?cs var:url ?>" enctype="multipart/form-data" novalidate data-validate
      data-draft="refresh">
  <?cs call:form_tokens() ?>
  <?cs # Enter presses a form's first submit button, which must not be one of a section's own. ?>
  <button type="submit" class="visually-hidden" tabindex="-1" aria-hidden="true">Submit</button>
  <div class="stack">
    <?cs call:form_failure() ?>
    <?cs if:?error.fields ?>
      <?cs call:banner("red", "circle-alert", "Nothing was created. Correct the marked fields and submit again.") ?>
    <?cs /if ?>
    <?cs include!"console/clusters/create/parts/clone.cs" ?>
    <?cs include!"console/clusters/create/parts/name.cs" ?>
    <?cs include!"console/clusters/create/parts/image.cs" ?>
    <?cs include!"console/clusters/create/parts/plan.cs" ?>
    <?cs include!"console/clusters/create/parts/pricing.cs" ?>
    <?cs include!"console/clusters/create/parts/access.cs" ?>
    <?cs include!"console/clusters/create/parts/storage.cs" ?>
    <details class="card fold" id="section-advanced"<?cs 
      if:?form.security_groups.error || ?form.lifecycle_script.in_use || ?form.lifecycle_file.error || ?clone.source
        || ?saved.summary || ?saved.touched || ?slurm.tab ?> open<?cs /if ?>>
      <summary>
        <h2><?cs call:icon("sliders-horizontal") ?>Advanced Settings</h2><?cs call:icon("chevron-down") ?>
      </summary>
      <div class="card-body stack">
        <?cs include!"console/clusters/create/parts/security_group.cs" ?>
        <?cs include!"console/clusters/create/parts/lifecycle.cs" ?>
        <?cs include!"console/clusters/create/parts/slurm.cs" ?>
      </div>
    </details>
  </div>
  <?cs include!"console/clusters/create/parts/summary.cs" ?>
</form>
<?cs call:page_close() ?>

<?cs include!"console/machines/macros/register.cs" ?><?cs call:register_open() ?>
<?cs # One form, so that a confirmation sends the text that is on the screen. ?>
<form class="stack" method="post" action="<?cs var:action ?>" enctype="multipart/form-data">
<?cs call:form_tokens() ?>
<?cs call:form_failure() ?>
<?cs if:?preview ?>
  <div class="card">
    <h2 class="card-title">Preview</h2>
    <?cs call:table_open("Machines to register") ?>
    <?cs each:row = preview ?>
      <tr>
        <th scope="row"><?cs var:row.name ?></th><td><code><?cs var:row.ssh ?></code></td>
        <td><?cs call:or_dash(row.jump) ?></td><td><?cs var:row.site ?></td><td><?cs var:row.plan ?></td>
        <td><?cs call:or_dash(row.switch) ?></td><td><?cs call:or_dash(row.node_address) ?></td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
    <div class="card-body stack">
      <?cs if:?ignored ?>
        <?cs call:banner_open("amber", "triangle-alert") ?><p>These columns are ignored: <?cs var:ignored ?></p><?cs call:banner_close() ?>
      <?cs /if ?>
      <div class="buttons"><button type="submit" class="button primary" name="intent" value="apply">Register <?cs var:preview_count ?></button></div>
    </div>
  </div>
<?cs /if ?>
<div class="card card-body stack machine-import">
  <?cs call:field_open(form.upload, "CSV File", "") ?>
  <input type="file"<?cs call:field_attributes(form.upload) ?> accept=".csv,.tsv,.txt">
  <?cs call:field_close(form.upload, "As a spreadsheet saves CSV UTF-8; up to 512 KiB and 1,024 machines.") ?>
  <?cs call:code_field(form.file, "Or Paste the Rows", "",
                       "Headings: address, name, port, user, jump host, site, plan, switch, node address, fingerprint. Each machine needs an address and a plan.") ?>
  <h2>For Empty Cells</h2>
  <div class="machine-fields">
    <?cs call:machine_select(form.site, "Site", "", "The plan's site", "") ?>
    <?cs call:machine_select(form.plan, "Plan", "", "None", "") ?>
    <?cs call:machine_login_fields() ?>
  </div>
  <div class="buttons"><button type="submit" class="button<?cs if:!?preview ?> primary<?cs /if ?>">Preview</button></div>
</div>
</form>
<?cs call:register_close() ?>

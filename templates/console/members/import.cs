<?cs include!"console/clusters/macros/tab.cs" ?><?cs include!"console/access/people/macros/person.cs" ?>
<?cs include!"console/members/macros/member.cs" ?><?cs call:page_open("Import Members") ?>
<div class="crumbs"><?cs call:back_link(dialog.back_url, cluster.name) ?></div>
<?cs call:header_open("Import Members", "A whole team from a spreadsheet. Nobody is created until you confirm the preview.") ?>
<?cs call:header_close() ?>
<div class="stack members">
<?cs # One form, so that a confirmation sends the text that is on the screen. ?>
<form class="stack" method="post" action="<?cs var:dialog.url ?>" enctype="multipart/form-data">
<?cs call:form_tokens() ?>
<?cs if:?obstacle ?><?cs call:banner("amber", "triangle-alert", obstacle) ?><?cs else ?><?cs call:form_failure() ?><?cs /if ?>
<?cs if:?preview ?>
  <div class="card">
    <h2 class="card-title">Preview</h2>
    <?cs call:table_open("Members to create") ?>
    <?cs each:member = preview ?>
      <tr>
        <th scope="row"><?cs var:member.name ?></th>
        <td><?cs call:chips(member.groups, "users") ?></td>
        <td><?cs call:member_access(member) ?></td>
        <td><code><?cs var:member.home ?></code></td>
        <td class="number"><?cs var:member.uid ?></td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
    <div class="card-body stack">
      <?cs if:?ignored ?><?cs call:banner("amber", "triangle-alert", "These columns are ignored: " + ignored) ?><?cs /if ?>
      <div class="buttons"><button type="submit" class="button primary" name="intent" value="apply">Create <?cs var:preview_count ?></button></div>
    </div>
  </div>
<?cs /if ?>
<div class="card card-body stack">
  <?cs call:field_open(form.upload, "CSV File", "") ?>
  <input type="file"<?cs call:field_attributes(form.upload) ?> accept=".csv,.tsv,.txt">
  <?cs call:field_close(form.upload, "As a spreadsheet saves CSV UTF-8; up to 512 KiB and 500 members.") ?>
  <?cs call:code_field(form.file, "Or Paste the Rows", "",
                       "Headings: login, public key, groups, sudo, console user, mail, uid, home, inherit files. Each member needs a key or a console user. For another key, repeat the login name on another row.") ?>
  <div class="buttons"><button type="submit" class="button<?cs if:!?preview ?> primary<?cs /if ?>"<?cs
    if:?obstacle ?> disabled<?cs /if ?>>Preview</button></div>
</div>
</form>
</div>
<?cs call:page_close() ?>

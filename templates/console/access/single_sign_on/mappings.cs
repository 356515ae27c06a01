<?cs call:page_open("Single Sign-On") ?>
<?cs call:back_link("/people", "People") ?>
<?cs call:header_open("Single Sign-On", "Which of your organisation's groups may sign in, and as what.") ?>
  <?cs call:dialog_button("/single-sign-on/mappings/new", "Map Group", "plus", "primary") ?>
<?cs call:header_close() ?>
<div class="stack">
  <?cs if:!?issuer ?>
    <?cs call:banner("amber", "triangle-alert", "Single sign-on is off. Register Drover at your OpenID Connect provider with the redirect URI below, set oidc_issuer, oidc_client_id and oidc_client_secret in drover.conf, and restart Drover.") ?>
  <?cs /if ?>
  <div class="card">
    <?cs if:?mappings ?>
      <?cs call:table_open("Group mappings") ?>
      <?cs each:mapping = mappings ?>
        <tr>
          <th scope="row" class="long-text"><?cs var:mapping.group ?><?cs if:?mapping.is_everybody ?> <span class="tag">everybody</span><?cs /if ?></th>
          <td class="role"><?cs var:mapping.role ?></td>
          <td><?cs if:?mapping.project ?><?cs var:mapping.project ?><?cs else ?><span class="muted">All</span><?cs /if ?></td>
          <td class="number secondary"><?cs var:mapping.people ?></td>
          <td class="center"><a class="button quiet square" href="<?cs var:mapping.remove_url ?>" title="Remove"
              aria-label="Remove <?cs var:mapping.description ?>" data-dialog><?cs call:icon("trash-2") ?></a></td>
        </tr>
      <?cs /each ?>
      <?cs call:table_close() ?>
    <?cs else ?>
      <?cs call:empty_open("users", "No group is mapped yet") ?>
      <p>Nobody gets an account through single sign-on until one of their groups has a role.</p>
      <?cs call:empty_close() ?>
    <?cs /if ?>
  </div>
  <?cs call:fold_open("Provider") ?>
  <dl class="facts">
    <?cs call:fact("Issuer", issuer) ?><?cs call:fact("Client ID", client_id) ?><?cs call:fact("Groups Claim", groups_claim) ?>
    <div><dt>Redirect URI</dt><dd><?cs call:copy_row("redirect-uri", redirect_uri, "the redirect URI") ?></dd></div>
  </dl>
  <?cs call:fold_close() ?>
</div>
<?cs call:page_close() ?>

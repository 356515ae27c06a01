<?cs call:page_open("Your Account") ?>
<?cs call:header_open("Your Account", "Your password, and the tokens with which programs act as you.") ?>
  <?cs if:!?is_sso ?><?cs call:dialog_button("/account/password", "Change Password", "lock", "") ?><?cs /if ?>
  <?cs call:dialog_button("/account/tokens/new", "Create API Token", "plus", "primary") ?>
<?cs call:header_close() ?>
<div class="card">
  <?cs if:?tokens ?>
    <?cs call:table_open("API tokens") ?>
    <?cs each:token = tokens ?>
      <tr>
        <th scope="row"><?cs var:token.name ?><?cs if:?token.is_expired ?> <span class="tag">expired</span><?cs /if ?></th>
        <td class="secondary"><?cs call:time(token.created_at) ?></td>
        <td><?cs if:?token.expires_at.iso ?><?cs call:time(token.expires_at) ?><?cs else ?>Never<?cs /if ?></td>
        <td><?cs call:time(token.last_used_at) ?></td>
        <td class="center"><a class="button quiet square" href="<?cs var:token.revoke_url ?>" title="Revoke"
            aria-label="Revoke <?cs var:token.name ?>" data-dialog><?cs call:icon("trash-2") ?></a></td>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  <?cs else ?>
    <?cs call:empty_open("key-round", "No API tokens yet") ?>
    <p>A token lets a script do whatever you may do in the console, until it expires or you revoke it.</p>
    <?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs call:page_close() ?>

<?cs include!"console/alerts/macros/alerts.cs" ?>
<?cs call:alerts_open() ?>
<?cs if:?problem ?><?cs call:banner("amber", "triangle-alert", problem) ?><?cs /if ?>
<div class="card">
  <?cs if:?channels ?>
    <?cs call:table_open("Channels") ?>
    <?cs each:channel = channels ?>
      <tr>
        <th scope="row" class="long-text"><?cs var:channel.name ?><small><?cs var:channel.kind ?> to <?cs var:channel.target ?></small></th>
        <td class="secondary"><?cs var:channel.rules ?></td>
        <?cs if:?may_change ?>
          <td><div class="alert-actions">
            <?cs if:?channel.test_url ?>
              <form method="post" action="<?cs var:channel.test_url ?>"><?cs call:form_tokens() ?>
                <button type="submit" class="button" aria-label="Test <?cs var:channel.name ?>">Test</button></form>
            <?cs /if ?>
            <?cs call:row_action(channel.edit_url, "Edit", channel.name, "pencil") ?>
            <?cs call:row_action(channel.delete_url, "Delete", channel.name, "trash-2") ?>
          </div></td>
        <?cs /if ?>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?>
  <?cs else ?>
    <?cs call:empty_open("send", "No channels yet") ?>
    <p>Without mail, a webhook or Slack, alerts show only in the console.</p>
    <?cs call:empty_close() ?>
  <?cs /if ?>
</div>
<?cs call:alerts_close() ?>

<?cs call:form_dialog_open("Accept Host Keys", "wide") ?>
<?cs if:?keys.choices ?>
  <p>Compare each fingerprint with what this prints on that host's own console (for another type of key, its file):</p>
  <?cs call:copy_row("fingerprint-command", "ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub", "the command") ?>
  <?cs call:choices_open(keys, "Keys on offer", "Choose at least one key to accept") ?>
  <div class="choice-list">
    <?cs each:item = keys.choices ?>
      <label class="choice">
        <input type="checkbox"<?cs call:choice_attributes(keys, item) ?>>
        <span><?cs if:?item.offer.of_jump ?>The jump host of <?cs /if ?><?cs var:item.name ?>
          <?cs if:?item.offer.before ?><span class="pill red"><?cs call:icon("triangle-alert") ?>Changed</span><?cs /if ?>
          <small><code><?cs var:item.offer.fingerprint ?></code> <?cs var:item.offer.type ?> at <?cs var:item.offer.address ?></small>
          <?cs if:?item.offer.before ?>
            <small>On record: <code><?cs var:item.offer.before ?></code>. Unless you know why it differs, another machine may be answering in its place.</small>
          <?cs /if ?>
        </span>
      </label>
    <?cs /each ?>
  </div>
  <?cs call:choices_close(keys, "") ?>
<?cs else ?><p>No host key waits to be accepted.</p><?cs /if ?>
<?cs call:form_dialog_close("Accept", "primary") ?>

<?cs if:?frame ?><?cs call:page_open(title) ?><div class="card"><?cs else ?><?cs call:door_open(title) ?><?cs /if ?>
<div class="empty" data-error>
  <span class="empty-symbol"><?cs call:icon(symbol) ?></span>
  <h1><?cs var:title ?></h1>
  <p data-error-message><?cs var:error.message ?></p>
  <div class="buttons">
    <?cs if:?again_url ?><?cs call:link_button(again_url, "Try again", "refresh-cw", "primary") ?><?cs /if ?>
    <?cs call:link_button("/", "Back to the console", "arrow-left", "") ?>
  </div>
  <p class="hint">Request id <code><?cs var:request_id ?></code></p>
</div>
<?cs if:?frame ?></div><?cs call:page_close() ?><?cs else ?><?cs call:door_close() ?><?cs /if ?>

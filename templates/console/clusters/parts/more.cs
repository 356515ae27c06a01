<?cs def:more_card(card_url, card_icon, card_title, card_text) ?>
  <a class="card" href="<?cs var:card_url ?>">
    <span class="empty-symbol"><?cs call:icon(card_icon) ?></span>
    <span><strong><?cs var:card_title ?></strong> <span class="muted"><?cs var:card_text ?></span></span>
  </a>
<?cs /def ?>
<section class="more-about" aria-labelledby="more-about">
  <h2 id="more-about">More about Training Clusters</h2>
  <?cs call:more_card("/docs/getting-started", "book-open", "Manual", "From a first job to running a cluster for a team.") ?>
  <?cs call:more_card("/docs/api-reference", "code", "API Reference", "Do all that the console does from a script.") ?>
  <?cs call:more_card("/docs/faq", "circle-help", "FAQ", "Short answers on jobs, files and charges.") ?>
</section>

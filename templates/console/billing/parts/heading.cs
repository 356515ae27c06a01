<?cs call:page_open("Usage & Billing") ?>
<?cs call:header_open("Usage & Billing", "What this project is charged against its credit. Drover takes no payments.") ?>
  <?cs if:?grant_url ?>
    <?cs call:dialog_button(currency_url, "Set Currency", "coins", "") ?>
    <?cs call:dialog_button(grant_url, "Grant Credit", "plus", "primary") ?>
  <?cs /if ?>
<?cs call:header_close() ?>
<div class="stack">
<?cs if:?credit.warning ?><?cs call:banner("amber", "triangle-alert", credit.warning) ?><?cs /if ?>
<dl class="credit-figures">
  <div class="card">
    <dt>Balance</dt>
    <dd><b id="balance"><?cs var:credit.balance ?></b> <?cs var:credit.currency ?>
      <small>As of <?cs call:time(credit.as_of) ?></small></dd>
  </div>
  <div class="card">
    <dt>Available</dt>
    <dd><b><?cs var:credit.available ?></b> <?cs var:credit.currency ?>
      <small><?cs var:credit.set_aside ?> is set aside for new clusters and the next 24 hours</small></dd>
  </div>
  <div class="card">
    <dt>Burn Rate</dt>
    <dd><b><?cs var:credit.burn_rate ?></b> <?cs var:credit.currency ?> an hour
      <small><?cs var:credit.daily ?> a day</small></dd>
  </div>
  <div class="card">
    <dt>Credit Lasts</dt>
    <dd><b><?cs call:or_dash(credit.lasts) ?></b>
      <small><?cs if:?credit.lasts ?>At the present rate<?cs else ?>Nothing is charged by the hour<?cs /if ?></small></dd>
  </div>
</dl>
<?cs call:tab_row(tabs, "Usage & Billing") ?>

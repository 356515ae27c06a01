<?cs call:section_open("section-pricing", "Pricing", "wallet") ?>
<?cs call:choices_open(form.term, "Term", "") ?>
<div class="choice-cards narrow" data-keeps-choice>
  <label class="choice">
    <input type="radio" name="term" value="on-demand" data-label="On-Demand"<?cs if:?form.term.on_demand ?> checked<?cs /if ?>>
    <span><strong>On-Demand</strong> <small>Hourly</small></span>
  </label>
  <?cs each:term = form.term.choices ?>
    <fieldset<?cs call:for_offers(term) ?>>
      <legend class="visually-hidden">Commitment</legend>
      <label class="choice">
        <input type="radio"<?cs call:choice_attributes(form.term, term) ?> data-label="<?cs var:term.label ?>">
        <span><strong><?cs var:term.label ?></strong> <small class="savings">Save <?cs var:term.savings ?>%</small></span>
      </label>
    </fieldset>
  <?cs /each ?>
</div>
<?cs call:choices_close(form.term, "") ?>
<div class="total" id="total" role="status" data-follows="plan workers term">
  <?cs if:?total.hourly ?>
    <p class="total-line"><span>Total</span> <strong><?cs var:total.hourly ?> per hour</strong></p>
    <p class="muted"><?cs var:total.workers ?> × <?cs var:total.node_hourly ?>.
      <?cs if:?total.ends_at.iso ?>
        The whole term, <b><?cs var:total.due ?></b> for <?cs var:total.hours ?> hours, is charged at once. It fixes the
        cluster's size until <?cs call:time(total.ends_at) ?>, and ending it early refunds nothing.
      <?cs else ?>It needs credit for <?cs var:total.hours ?> hours: <?cs var:total.due ?>.<?cs /if ?>
    </p>
    <?cs if:?total.short && !?total.error ?>
      <p class="total-short"><?cs call:icon("circle-alert") ?>Not enough credit: the project has <?cs
        var:total.available ?> available. Ask an operator for more.</p>
    <?cs /if ?>
  <?cs elif:?total.reserved ?>
    <p class="total-line"><span>Total</span> <strong>No charge of its own</strong></p>
    <p class="muted">The Private Cluster <?cs var:total.reserved ?> is billed as one reservation, used or not.</p>
  <?cs else ?>
    <p class="total-line"><span>Total</span> <?cs call:no_data() ?></p>
    <p class="muted">Choose a plan and the number of workers.</p>
  <?cs /if ?>
  <?cs if:?total.error ?><p class="field-error" id="credit-error"><?cs var:total.error ?></p><?cs /if ?>
</div>
<div class="no-js-only">
  <button type="submit" class="button" name="intent" value="refresh" formaction="<?cs var:url ?>#section-pricing"><?cs
    call:icon("refresh-cw") ?>Update Total</button>
  <p class="hint">After a change of plan, this also shows the terms, images and volumes that go with it.</p>
</div>
<?cs call:banner("amber", "triangle-alert", "Charges apply from the moment the cluster is created.") ?>
<?cs call:section_close() ?>

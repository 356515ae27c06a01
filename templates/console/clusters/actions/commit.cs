<?cs call:form_dialog_open("Convert to Committed Plan", "wide") ?>
<?cs if:!?dialog.blocked ?>
  <?cs if:?credit_error ?><?cs call:banner("red", "circle-alert", credit_error) ?><?cs /if ?>
  <p><strong><?cs var:cluster.name ?></strong> costs <?cs var:hourly ?> an hour On-Demand. The project's balance is
    <?cs var:balance ?>.</p>
  <?cs call:choices_open(form.term, "Term", "Please select a term") ?>
  <div class="choice-cards">
    <?cs each:term = form.term.choices ?>
      <label class="choice">
        <input type="radio"<?cs call:choice_attributes(form.term, term) ?> required>
        <span>
          <strong><?cs var:term.label ?></strong>
          <small><b class="term-savings"><?cs var:term.savings ?></b>: <?cs var:term.hourly ?> an hour</small>
          <small><b><?cs var:term.due ?></b> now</small>
          <small>Until <?cs call:time(term.ends_at) ?></small>
        </span>
      </label>
    <?cs /each ?>
  </div>
  <?cs call:choices_close(form.term, "") ?>
  <ul class="effects">
    <li><?cs call:icon("circle-check") ?>Only billing changes. Nothing restarts, and jobs go on.</li>
    <li><?cs call:icon("circle-check") ?>When the term ends, billing returns to On-Demand.</li>
    <li class="lost"><?cs call:icon("triangle-alert") ?>The size is fixed at <?cs var:workers ?> until then.</li>
    <li class="lost"><?cs call:icon("triangle-alert") ?>The whole term is charged now. Ending it early refunds nothing.</li>
  </ul>
<?cs /if ?>
<?cs call:form_dialog_close("Convert to Committed", "primary") ?>

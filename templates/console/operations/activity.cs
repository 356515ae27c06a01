<?cs include!"console/operations/macros/operation.cs" ?>
<?cs def:step_line(line) ?>
  <span class="step-state <?cs var:line.state.tone ?>" role="img" aria-label="<?cs var:line.state.label ?>"
        title="<?cs var:line.state.label ?>"><?cs call:icon(line.state.icon) ?></span>
  <span class="step-title"><?cs var:line.title ?><?cs if:?line.outputs ?><?cs call:icon("chevron-down") ?><?cs /if ?><?cs
    if:?line.note ?><small class="step-note muted"><?cs var:line.note ?></small><?cs /if ?></span>
  <small><?cs var:line.nodes ?></small>
  <small class="step-time"><?cs var:line.duration ?></small>
<?cs /def ?>

<?cs call:dialog_open("Activity: " + subject, "drawer") ?>
<div class="dialog-body" id="activity" data-live<?cs if:?changing ?> data-poll="1000"<?cs /if ?>>
  <?cs if:?all_url ?>
    <a class="back-link" href="<?cs var:all_url ?>" data-dialog><?cs call:icon("arrow-left") ?>All activity</a>
  <?cs /if ?>
  <?cs each:item = operations ?>
    <details class="card fold" id="operation-<?cs var:item.id ?>"<?cs if:?item.newest || ?all_url ?> open<?cs /if ?>>
      <summary>
        <span class="operation-title">
          <strong><?cs var:item.title ?></strong>
          <small><?cs var:item.requested_by ?> · <?cs call:time(item.created_at) ?><?cs
            if:?item.duration ?> · <?cs var:item.duration ?><?cs /if ?></small>
        </span>
        <?cs call:pill(item.state) ?><?cs call:icon("chevron-down") ?>
      </summary>
      <div class="card-body stack">
        <?cs if:?item.error ?>
          <?cs call:banner_open(item.state.tone, item.state.icon) ?>
          <p><?cs var:item.error ?></p>
          <?cs if:?item.advice ?><p><b>What to do:</b> <?cs var:item.advice ?></p><?cs /if ?>
          <?cs call:banner_close() ?>
        <?cs /if ?>
        <?cs if:?item.steps ?>
          <ol class="steps">
            <?cs each:step = item.steps ?>
              <li>
                <?cs if:?step.outputs ?>
                  <details<?cs if:?step.failed || ?step.running ?> open<?cs /if ?>>
                    <summary class="step"><?cs call:step_line(step) ?></summary>
                    <?cs call:step_outputs(step, item.url) ?>
                  </details>
                <?cs else ?><div class="step"><?cs call:step_line(step) ?></div><?cs /if ?>
              </li>
            <?cs /each ?>
          </ol>
        <?cs elif:?item.finished ?><p class="muted">It ended before its first step.</p>
        <?cs else ?><p class="muted">Waiting for a runner to take it.</p><?cs /if ?>
        <?cs if:?item.retry_url || ?item.retry_dialog_url || ?item.cancel_url || ?item.cancelling ?>
          <div class="buttons"><?cs call:operation_buttons(item) ?></div>
        <?cs /if ?>
      </div>
    </details>
  <?cs /each ?>
  <?cs if:!?operations ?><?cs call:empty_open("history", "No activity yet") ?><?cs call:empty_close() ?><?cs /if ?>
  <div data-dialog><?cs call:table_pager("activity-page-sizes") ?></div>
</div>
<?cs call:dialog_close() ?>

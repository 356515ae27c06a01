<?cs def:operation_form_open(form_url) ?>
  <form method="post" action="<?cs var:form_url ?>">
    <?cs call:form_tokens() ?>
    <input type="hidden" name="back" value="<?cs if:?dialog.back_url ?><?cs var:dialog.back_url ?><?cs else ?><?cs var:frame.here ?><?cs /if ?>">
<?cs /def ?>
<?cs def:operation_form_close() ?></form><?cs /def ?>

<?cs def:operation_buttons(subject) ?>
  <?cs if:?subject.editor_url ?><?cs call:dialog_button(subject.editor_url, "Correct the Configuration", "pencil", "primary") ?><?cs /if ?>
  <?cs if:?subject.retry_url ?>
    <?cs call:operation_form_open(subject.retry_url) ?>
      <button type="submit" class="button<?cs if:!?subject.editor_url ?> primary<?cs /if ?>"><?cs call:icon("rotate-ccw") ?>Retry</button>
    <?cs call:operation_form_close() ?>
  <?cs /if ?>
  <?cs if:?subject.retry_dialog_url ?><?cs call:dialog_button(subject.retry_dialog_url, "Retry", "rotate-ccw", "primary") ?><?cs /if ?>
  <?cs if:?subject.script_url ?><?cs call:dialog_button(subject.script_url, "Edit Lifecycle Script", "pencil", "") ?><?cs /if ?>
  <?cs if:?subject.give_up_url ?><?cs call:dialog_button(subject.give_up_url, "Give Up", "ban", "") ?><?cs /if ?>
  <?cs if:?subject.cancel_url ?><?cs call:dialog_button(subject.cancel_url, "Cancel", "ban", "") ?><?cs /if ?>
  <?cs if:?subject.cancelling ?><span class="muted">Cancelling…</span><?cs /if ?>
<?cs /def ?>

<?cs def:step_outputs(of_step, all_url) ?>
  <?cs each:output = of_step.outputs ?>
    <figure class="output">
      <figcaption>
        <b><?cs if:?output.node ?><?cs var:output.node ?><?cs else ?>Console<?cs /if ?></b>
        <?cs if:?output.exit_code ?><span>exit code <?cs var:output.exit_code ?></span><?cs /if ?>
        <?cs if:?output.unfinished ?><small class="muted"><?cs var:output.unfinished ?></small><?cs /if ?>
      </figcaption>
      <?cs if:?output.withheld ?><p class="muted">Only admins see what scripts print.</p>
      <?cs else ?><pre tabindex="0"><samp><?cs if:?output.text ?><?cs var:output.text ?><?cs else ?>(no output)<?cs /if ?></samp></pre><?cs /if ?>
    </figure>
  <?cs /each ?>
  <?cs if:?of_step.more ?>
    <p><a href="<?cs var:all_url ?>" data-dialog>Show the output of <?cs var:of_step.more ?></a></p>
  <?cs /if ?>
<?cs /def ?>

<?cs def:progress_banner(running) ?>
  <?cs call:banner_open("amber", running.state.icon) ?>
  <div class="banner-row">
    <p>
      <strong><?cs var:running.title ?></strong>
      <span role="status">
        <?cs if:?running.step ?>
          Step <?cs var:running.step.number ?> of <?cs var:running.step.total ?>: <?cs var:running.step.title ?>
        <?cs else ?><?cs var:running.state.label ?><?cs /if ?>
      </span>
      <?cs if:?running.step.nodes ?>(<?cs var:running.step.nodes ?>)<?cs /if ?>
      <?cs if:?running.step.note ?><span class="step-note"><?cs var:running.step.note ?></span><?cs /if ?>
    </p>
    <div class="buttons">
      <?cs call:dialog_button(running.url, "View steps", "list-checks", "") ?>
      <?cs call:operation_buttons(running) ?>
    </div>
  </div>
  <progress aria-label="Steps done"<?cs if:?running.step ?> value="<?cs var:running.step.done ?>"
            max="<?cs var:running.step.total ?>"<?cs /if ?>></progress>
  <?cs call:banner_close() ?>
<?cs /def ?>

<?cs def:failure_banner(ended) ?>
  <?cs call:banner_open("red", "circle-x") ?>
  <div class="failure" id="failure-<?cs var:ended.id ?>">
    <details<?cs if:?ended.unfolded ?> open<?cs /if ?>>
      <summary>
        <strong><?cs var:ended.title ?> <?cs if:?ended.cancelled ?>was cancelled<?cs else ?>failed<?cs /if ?><?cs
          if:?ended.step ?> at step <?cs var:ended.step.number ?> of <?cs var:ended.step.total ?>: <?cs var:ended.step.title ?><?cs
          /if ?><?cs call:icon("chevron-down") ?></strong>
        <span class="failure-cause"><?cs var:ended.error ?></span>
      </summary>
      <?cs call:step_outputs(ended.step, ended.url) ?>
      <?cs if:?ended.advice ?><p><b>What to do:</b> <?cs var:ended.advice ?></p><?cs /if ?>
    </details>
    <div class="buttons">
      <?cs call:operation_buttons(ended) ?>
      <?cs call:dialog_button(ended.url, "View steps", "list-checks", "") ?>
      <?cs call:operation_form_open(ended.url + "/dismiss") ?>
        <button type="submit" class="button quiet square" aria-label="Dismiss" title="Dismiss"><?cs call:icon("x") ?></button>
      <?cs call:operation_form_close() ?>
    </div>
  </div>
  <?cs call:banner_close() ?>
<?cs /def ?>

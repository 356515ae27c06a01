<?cs # A whole page that holds one dialog. `dialog_style` is "", "wide" or "drawer". ?>
<?cs def:dialog_open(dialog_title, dialog_style) ?><?cs call:page_open(dialog_title) ?>
  <div class="card dialog <?cs var:dialog_style ?>" data-dialog-content>
    <div class="dialog-header">
      <h1 id="dialog-title"><?cs var:dialog_title ?></h1>
      <?cs if:?dialog.manual ?>
        <a class="button quiet square" href="<?cs var:dialog.manual ?>" target="_blank" aria-label="Help, in a new tab" title="Help"><?cs
          call:icon("circle-help") ?></a>
      <?cs /if ?>
      <a class="button quiet square" href="<?cs var:dialog.back_url ?>" aria-label="Close" data-close><?cs call:icon("x") ?></a>
    </div>
<?cs /def ?>
<?cs def:dialog_close() ?></div><?cs call:page_close() ?><?cs /def ?>

<?cs # A dialog that posts a form. With no fields between the two, it is a confirmation. ?>
<?cs def:form_dialog_open(form_title, form_style) ?><?cs call:dialog_open(form_title, form_style) ?>
  <form method="post" action="<?cs var:dialog.url ?>" data-validate>
    <?cs call:form_tokens() ?>
    <input type="hidden" name="back" value="<?cs var:dialog.back_url ?>">
    <div class="dialog-body">
      <?cs if:?dialog.obstacle ?><?cs call:banner("amber", "triangle-alert", dialog.obstacle) ?>
      <?cs else ?><?cs call:form_failure() ?><?cs /if ?>
<?cs /def ?>

<?cs # `submit_style` is "primary" or "danger". ?>
<?cs def:form_dialog_close(submit_label, submit_style) ?>
      <?cs call:labelled_fields() ?>
    </div>
    <div class="dialog-footer">
      <a class="button" href="<?cs var:dialog.back_url ?>" data-close><?cs
        if:?dialog.close_label ?><?cs var:dialog.close_label ?><?cs else ?>Cancel<?cs /if ?></a>
      <button type="submit" class="button <?cs var:submit_style ?>"<?cs
        if:?dialog.blocked ?> disabled<?cs else ?> data-when-valid<?cs /if ?>><?cs var:submit_label ?></button>
    </div>
  </form>
<?cs call:dialog_close() ?><?cs /def ?>

<?cs # A text area that becomes a code editor. See web/kit/field.h. ?>
<?cs def:script_field(field, label, hint) ?>
  <?cs call:field_open(field, label, "") ?>
  <textarea class="mono"<?cs call:field_attributes(field) ?> rows="12"<?cs if:!?field.is_restored ?> autocomplete="off"<?cs /if ?> autocapitalize="none"
            spellcheck="false" placeholder="#!/bin/bash" data-script-kib="<?cs var:field.limit_kib ?>">
<?cs var:field.value ?></textarea>
  <?cs call:field_close(field, "Line 1 is a shebang. Up to " + field.limit_kib + " KiB. " + hint) ?>
<?cs /def ?>

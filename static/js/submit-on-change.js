// A filter form with `data-submit-on-change` is sent as soon as one of its choices changes.
import { on } from './dom.js';

on('change', 'form[data-submit-on-change] :is(select, input[type=checkbox])', (control) => {
  control.closest('form')?.requestSubmit();
});

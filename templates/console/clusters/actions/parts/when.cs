<?cs # The choice between waiting for the jobs that are in the way and ending them. It takes the field `form.when`. ?>
<?cs call:choices_open(form.when, "If jobs run there", "") ?>
<div class="choice-list">
  <label class="choice"><input type="radio" name="when" value="wait"<?cs if:form.when.value != "now" ?> checked<?cs /if ?>>
    <span>Drain, and wait for them to end<small>You can cancel while it waits.</small></span></label>
  <label class="choice"><input type="radio" name="when" value="now"<?cs if:form.when.value == "now" ?> checked<?cs /if ?>>
    <span>Now<small>Jobs are requeued where Slurm allows it, and cancelled otherwise.</small></span></label>
</div>
<?cs call:choices_close(form.when, "") ?>

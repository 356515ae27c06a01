<?cs # The choice between waiting for the jobs that are in the way and ending them. It takes the field `form.when`. ?>
<?cs call:choices_open(form.when, "If jobs run there", "") ?>
<div class="choice-list">
  <label class="choice"><input type="radio" name="when" value="wait"<?cs if:form.when.value != "now" ?> checked<?cs /if ?>>
    <span><?cs if:?at_risk.is_interactive ?>Wait<?cs else ?>Drain, and wait<?cs /if ?> for them to end<small>You can cancel while it waits.</small></span></label>
  <label class="choice"><input type="radio" name="when" value="now"<?cs if:form.when.value == "now" ?> checked<?cs /if ?>>
    <span>Now<small><?cs if:?at_risk.is_interactive ?>They end, and are not requeued.<?cs
      else ?>Jobs are requeued where Slurm allows it, and cancelled otherwise.<?cs /if ?></small></span></label>
</div>
<?cs call:choices_close(form.when, "") ?>

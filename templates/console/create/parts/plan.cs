<?cs call:section_open("section-plan", "Plan Configuration", "cpu") ?>
<?cs call:choices_open(form.plan, "GPU", "Please select a plan configuration") ?>
<div class="choice-cards">
  <?cs each:plan = form.plan.choices ?>
    <label class="choice plan-card">
      <input type="radio"<?cs call:choice_attributes(form.plan, plan) ?> data-max="<?cs var:plan.most ?>">
      <span>
        <strong><?cs var:plan.name ?></strong> <?cs if:?plan.simulated ?><?cs call:simulated_tag() ?><?cs /if ?>
        <small><?cs if:?plan.gpus ?><?cs var:plan.gpu_model ?><?cs else ?><?cs var:plan.title ?><?cs /if ?></small>
      </span>
      <span class="plan-shape">
        <span><b><?cs call:or_dash(plan.gpus) ?></b> GPUs</span>
        <span><b><?cs call:or_dash(plan.gpu_memory) ?></b> GPU memory, each</span>
        <span><b><?cs var:plan.cpus ?></b> vCPUs</span>
        <span><b><?cs call:or_dash(plan.memory) ?></b> RAM</span>
      </span>
      <?cs if:?plan.free ?>
        <span class="plan-stock"><?cs call:icon("circle-check") ?><?cs var:plan.free ?> available</span>
      <?cs else ?>
        <span class="plan-stock none"><?cs call:icon("ban") ?><span><b>Inventory not available</b>. Choose another plan.</span></span>
      <?cs /if ?>
    </label>
  <?cs /each ?>
</div>
<?cs if:!?form.plan.choices ?><?cs call:banner("amber", "triangle-alert", "No plan is on offer. Ask an operator to add one.") ?><?cs /if ?>
<?cs call:choices_close(form.plan, "Figures are for one worker node.") ?>

<?cs call:field_open(form.workers, "Workers", "Node count cannot be less than 1") ?>
<?cs call:stepper_open("workers") ?>
<input type="number"<?cs call:field_attributes(form.workers) ?> value="<?cs var:form.workers.value ?>" min="1" required
       data-max-from="plan" data-too-low="Node count cannot be less than 1">
<?cs call:stepper_close("workers") ?>
<?cs call:field_close(form.workers, "The nodes that run jobs. The controller and the login node come on top.") ?>
<?cs call:section_close() ?>

<?cs def:plan_card(plan) ?>
  <label class="choice plan-card">
    <input type="radio"<?cs call:choice_attributes(form.plan, plan) ?> data-max="<?cs var:plan.most ?>"<?cs
      if:?plan.reserved ?> data-label="<?cs var:plan.reserved ?> (Private Cluster)"<?cs /if ?>>
    <span>
      <strong><?cs if:?plan.reserved ?><?cs var:plan.reserved ?><?cs else ?><?cs var:plan.name ?><?cs /if ?></strong>
      <?cs if:?plan.simulated ?><?cs call:simulated_tag() ?><?cs /if ?>
      <small><?cs if:?plan.gpus ?><?cs var:plan.gpu_model ?><?cs else ?><?cs var:plan.title ?><?cs /if ?></small>
    </span>
    <span class="plan-shape">
      <span><b><?cs call:or_dash(plan.gpus) ?></b> GPUs</span>
      <span><b><?cs call:or_dash(plan.gpu_memory) ?></b> GPU memory, each</span>
      <span><b><?cs var:plan.cpus ?></b> vCPUs</span>
      <span><b><?cs call:or_dash(plan.memory) ?></b> RAM</span>
      <span class="plan-price"><?cs if:?plan.price ?><b><?cs var:plan.price ?></b> per node and hour<?cs
        else ?><b>Reserved</b> <?cs var:plan.name ?> nodes, with no hourly rate of their own<?cs /if ?></span>
    </span>
    <?cs if:?plan.free ?>
      <span class="plan-stock"><?cs call:icon("circle-check") ?><span><?cs var:plan.free ?> available<?cs
        if:?plan.withheld ?>. <?cs var:plan.withheld ?><?cs /if ?></span></span>
    <?cs elif:?plan.obstacle ?>
      <span class="plan-stock none"><?cs call:icon("ban") ?><span><b>Not available</b>. <?cs var:plan.obstacle ?></span></span>
    <?cs elif:?plan.withheld ?>
      <span class="plan-stock none"><?cs call:icon("ban") ?><span><b>Inventory not available</b>. <?cs var:plan.withheld ?></span></span>
    <?cs else ?>
      <span class="plan-stock none"><?cs call:icon("ban") ?><span><b>Inventory not available</b>. Choose another plan<?cs
        if:!?plan.reserved ?> or a Private Cluster<?cs /if ?>.</span></span>
    <?cs /if ?>
  </label>
<?cs /def ?>

<?cs call:section_open("section-plan", "Plan Configuration", "cpu") ?>
<fieldset class="choice-tabs">
  <legend class="visually-hidden">Kind of capacity</legend>
  <label><input type="radio" name="plan_tab" value="gpu"<?cs if:!?form.plan.on_private_tab ?> checked<?cs /if ?>>GPU</label>
  <label><input type="radio" name="plan_tab" value="private"<?cs if:?form.plan.on_private_tab ?> checked<?cs /if ?>>Private Cluster</label>
</fieldset>
<?cs call:choices_open(form.plan, "Plan", "Please select a plan configuration") ?>
<fieldset data-shown-by="plan_tab" data-shown-for="gpu">
  <legend class="visually-hidden">GPU plans</legend>
  <div class="choice-cards"><?cs each:card = form.plan.gpu.choices ?><?cs call:plan_card(card) ?><?cs /each ?></div>
  <?cs if:!?form.plan.gpu.choices ?>
    <?cs call:banner("amber", "triangle-alert", "No plan is on offer. Ask an operator to add one.") ?>
  <?cs /if ?>
</fieldset>
<fieldset data-shown-by="plan_tab" data-shown-for="private">
  <legend class="visually-hidden">Private Clusters</legend>
  <div class="choice-cards"><?cs each:card = form.plan.private.choices ?><?cs call:plan_card(card) ?><?cs /each ?></div>
  <?cs if:!?form.plan.private.choices ?>
    <?cs call:banner("blue", "info", "No capacity is reserved for this project. An operator can reserve a Private Cluster.") ?>
  <?cs /if ?>
</fieldset>
<?cs call:choices_close(form.plan, "Figures are for one worker node.") ?>

<?cs call:field_open(form.workers, "Workers", "Node count cannot be less than 1") ?>
<?cs call:stepper_open("workers") ?>
<input type="number"<?cs call:field_attributes(form.workers) ?> value="<?cs var:form.workers.value ?>" min="1" required
       data-max-from="plan" data-too-low="Node count cannot be less than 1">
<?cs call:stepper_close("workers") ?>
<?cs call:field_close(form.workers, "The nodes that run jobs. The controller and the login node come on top.") ?>
<?cs call:section_close() ?>

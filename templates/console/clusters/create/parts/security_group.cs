<?cs call:choices_open(form.security_groups, "Security Group", "Please select a Security Group") ?>
<div class="choice-list">
  <?cs each:security_group = form.security_groups.choices ?>
    <label class="choice">
      <input type="checkbox"<?cs call:choice_attributes(form.security_groups, security_group) ?>>
      <span><strong><?cs var:security_group.value ?></strong> <small><?cs var:security_group.description ?></small></span>
      <?cs if:?security_group.disabled ?><span class="tag">Port 22 disabled</span><?cs /if ?>
    </label>
  <?cs /each ?>
</div>
<?cs call:choices_close(form.security_groups, "Decides who can reach the login node.") ?>

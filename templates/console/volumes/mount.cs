<?cs include!"console/network/macros/network.cs" ?>
<?cs call:form_dialog_open("Mount " + kind.label, "") ?>
<input type="hidden" name="kind" value="<?cs var:kind.name ?>">
<?cs if:?form.name.choices ?>
  <?cs call:radio_field(form.name, "Volume", "Please select a volume") ?>
  <?cs call:text_field(form.mount_path, "Mount Path", "Mount path is required", "Like /data. A folder that holds files is refused, since the volume would hide them.") ?>
  <?cs if:?fillable || ?form.writable.error ?>
    <?cs call:choices_open(form.writable, "Filling", "") ?>
    <label class="choice"><input type="checkbox" name="writable" value="yes"<?cs if:?form.writable.value ?> checked<?cs /if ?>>
      <span>Writable at this path, to fill it</span></label>
    <?cs call:choices_close(form.writable, "Its other mounts stay read-only, and see each change at once. Unmount this one afterwards.") ?>
  <?cs /if ?>
  <p class="muted">Every node gets it<?cs if:?read_only && !?fillable ?>, read-only,<?cs /if ?> or none does. Running jobs and open sessions
    see it at once, and nothing restarts.</p>
<?cs else ?>
  <p>This project has no <?cs var:kind.label ?> at this cluster's site. See <a href="<?cs var:volumes_url ?>">Volumes</a>.</p>
<?cs /if ?>
<?cs call:form_dialog_close("Mount", "primary") ?>

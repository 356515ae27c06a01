<?cs call:form_dialog_open("Cache Image", "") ?>
<p>The login node imports the image once. Everyone who can read the volume can then run it. Nothing restarts.</p>
<?cs if:?is_cut_off ?><?cs call:banner("blue", "info", "The operator has turned off local nodes' way to the internet. Copy an archive onto a volume.") ?><?cs /if ?>
<?cs call:text_field(form.source, "Source", "Source is required",
                     "A reference like registry.example/team/image:tag, or the path of a Docker or OCI archive on a volume. Up to 500 characters.") ?>
<?cs call:text_field(form.name, "Name", "Name is required", "Names its folder. Up to 50 lowercase letters, digits and hyphens.") ?>
<?cs if:?form.volume.choices ?>
  <?cs call:field_open(form.volume, "Volume", "") ?>
  <select<?cs call:field_attributes(form.volume) ?>>
    <?cs each:option = form.volume.choices ?>
      <option value="<?cs var:option.value ?>"<?cs if:?option.chosen ?> selected<?cs /if ?>><?cs var:option.value ?>, in <?cs
        var:option.path ?>/containers</option>
    <?cs /each ?>
  </select>
  <?cs call:field_close(form.volume, "") ?>
<?cs /if ?>
<?cs call:form_dialog_close("Cache Image", "primary") ?>

<?cs call:section_open("section-storage", "Storage", "hard-drive") ?>
<?cs call:choices_open(form.volumes, "Volumes", "Please select at least one storage (PFS, SFS, or Dataset)") ?>
<div class="choice-list">
  <?cs each:volume = form.volumes.choices ?>
    <fieldset class="choice-with-field"<?cs call:for_offers(volume) ?>>
      <legend class="visually-hidden">Volume <?cs var:volume.value ?></legend>
      <label class="choice">
        <input type="checkbox"<?cs call:choice_attributes(form.volumes, volume) ?>>
        <span>
          <strong><?cs var:volume.value ?></strong>
          <small><?cs var:volume.kind ?> · <?cs if:?volume.read_only ?>read-only<?cs else ?>read-write<?cs /if ?>
            · site <?cs var:volume.site ?></small>
        </span>
      </label>
      <fieldset data-shown-by="volumes" data-shown-for="<?cs var:volume.value ?>">
        <legend class="visually-hidden">Where to mount <?cs var:volume.value ?></legend>
        <?cs call:field_open(volume.path, "Mount Path", "Mount path is required") ?>
        <input type="text" class="mono"<?cs call:field_attributes(volume.path) ?> value="<?cs var:volume.path.value ?>"
               required pattern="\s*(/[^\/\s]+)+\s*" autocapitalize="none" spellcheck="false"
               data-mismatch="Start with / and name a folder, with single slashes, no trailing slash and no spaces">
        <?cs call:field_close(volume.path, "") ?>
      </fieldset>
    </fieldset>
  <?cs /each ?>
</div>
<?cs call:choices_close(form.volumes, "Mounted on the login node and every worker. Files on a volume outlive the cluster.") ?>
<p class="hint">Only healthy volumes at the plan's site are offered. The <a href="<?cs var:project_url ?>/volumes"
  target="_blank" rel="noopener">Volumes page</a> has them all.</p>
<?cs call:banner("blue", "info", "Members' homes and cached containers need a read-write volume: a Parallel or a Shared File System.") ?>
<?cs call:section_close() ?>

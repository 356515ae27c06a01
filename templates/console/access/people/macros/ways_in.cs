<?cs # With `follows_role`, each way in shows only while the role that is chosen would end it. ?>
<?cs def:ways_in_field(follows_role) ?>
  <?cs if:?adminless ?>
    <?cs call:banner("amber", "triangle-alert", "Only operators can then manage: " + adminless + ". Give each another admin.") ?>
  <?cs /if ?>
  <?cs if:?form.keep.choices ?>
    <fieldset class="ways-in stack"<?cs if:follows_role ?> data-shown-by="role" data-shown-for="viewer<?cs
      if:?had_admin_ways ?> researcher<?cs /if ?>"<?cs /if ?>>
      <?cs call:choices_open(form.keep, "These Ways In End, Unless You Keep Them", "") ?>
      <div class="choice-list">
        <?cs each:way = form.keep.choices ?>
          <fieldset class="ways-in"<?cs if:follows_role ?> data-shown-by="role" data-shown-for="<?cs var:way.ends_for ?>"<?cs /if ?>>
            <label class="choice">
              <input type="checkbox"<?cs call:choice_attributes(form.keep, way) ?>>
              <span><strong>Keep<?cs if:?way.user ?> for <?cs var:way.user ?><?cs /if ?>:</strong> <?cs
                var:way.description ?><?cs if:?way.project ?> <span class="tag"><?cs var:way.project ?></span><?cs /if ?>
                <small><?cs var:way.effect ?><?cs if:follows_role && way.ends_for == "viewer" ?> A researcher keeps it.<?cs /if ?></small></span>
            </label>
          </fieldset>
        <?cs /each ?>
      </div>
      <?cs if:?had_root ?>
        <?cs call:choices_close(form.keep, "An srun or salloc in an SSH session ends with it. What they set up as root, such as a tmux or another key, stays.") ?>
      <?cs else ?><?cs call:choices_close(form.keep, "An srun or salloc in an SSH session ends with it.") ?><?cs /if ?>
      <?cs if:?keyless ?>
        <div class="field" data-field>
          <label class="choice">
            <input type="checkbox"<?cs call:field_attributes(form.last_root_key) ?> value="remove"<?cs
              if:?form.last_root_key.value ?> checked<?cs /if ?>>
            <span>Leave <?cs var:keyless ?> without a root key<small>Root has no other key there. Tick this, or keep the
              key. Update SSH Keys gives a cluster a new one at any time.</small></span>
          </label>
        <?cs call:field_close(form.last_root_key, "") ?>
      <?cs /if ?>
    </fieldset>
  <?cs /if ?>
<?cs /def ?>

<?cs def:ways_in_warnings() ?>
  <div id="ways-in" class="stack ways-in-warnings" data-live>
    <?cs if:?lockouts ?>
      <div data-poll="3000">
        <?cs call:banner_open("amber", "triangle-alert") ?>
        <p><strong>Not ended yet.</strong> These may still log in. Drover goes on trying until the login node answers.</p>
        <ul>
          <?cs each:lockout = lockouts ?>
            <li><?cs var:lockout.description ?><?cs if:?lockout.fault ?>: <?cs var:lockout.fault ?><?cs /if ?></li>
          <?cs /each ?>
        </ul>
        <?cs call:banner_close() ?>
      </div>
    <?cs /if ?>
    <?cs if:?remaining_ways ?>
      <?cs call:banner_open("amber", "triangle-alert") ?>
      <p><strong>Access that outlives a role.</strong> These people lost their role, and can still get in.</p>
      <ul>
        <?cs each:way = remaining_ways ?>
          <li><strong><?cs var:way.user ?>:</strong> <?cs var:way.description ?><?cs if:?way.project ?>, in <?cs var:way.project ?><?cs /if ?>.
            <a href="<?cs var:way.url ?>" data-dialog>End Access<span class="visually-hidden"> of <?cs var:way.user ?></span></a></li>
        <?cs /each ?>
      </ul>
      <?cs call:banner_close() ?>
    <?cs /if ?>
  </div>
<?cs /def ?>

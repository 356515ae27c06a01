<?cs # Takes what `snapshot_add` has set. ?>
<?cs def:snapshot_note(shot) ?>
  <?cs if:?dated ?><span data-poll="2000" hidden></span><?cs /if ?>
  <?cs if:?shot.trouble ?>
    <?cs call:banner_open("amber", "triangle-alert") ?>
      <p><strong><?cs var:shot.trouble ?>.</strong>
        <?cs if:?shot.age ?>This is the last good data, which is <?cs call:age(shot.age) ?> old.
        <?cs else ?>There is no data yet.<?cs /if ?></p>
      <p class="mono"><?cs var:shot.fault ?></p>
    <?cs call:banner_close() ?>
  <?cs /if ?>
  <?cs if:?shot.poll || !?shot.trouble ?>
    <p class="snapshot-age muted"<?cs if:?shot.poll ?> data-poll="<?cs var:shot.poll ?>"<?cs /if ?>>
      <?cs if:?shot.poll ?><?cs call:icon("loader-circle") ?><?cs else ?><?cs call:icon("clock") ?><?cs /if ?>
      <span><?cs if:?shot.age ?>Data is <?cs call:age(shot.age) ?> old, from <?cs call:time(shot.taken_at) ?>.<?cs
        else ?>No data yet.<?cs /if ?><?cs if:?shot.poll ?> Asking for newer data…<?cs /if ?></span>
    </p>
  <?cs /if ?>
<?cs /def ?>

<?cs def:trouble_pill(trouble_text)
  ?><?cs if:?trouble_text ?><span class="pill amber"><?cs call:icon("triangle-alert") ?><?cs var:trouble_text ?></span><?cs /if ?><?cs
/def ?>

<?cs # Refresh, for a page of snapshots. With scripts it asks for fresh ones, then follows the hidden link. ?>
<?cs def:fresh_button(fresh_url) ?>
  <a class="button square" href="<?cs var:fresh_url ?>" aria-label="Refresh" title="Refresh" data-ask-refresh><?cs
    call:icon("refresh-cw") ?></a>
  <a href="<?cs var:frame.here ?>" data-refresh hidden>Reload</a>
<?cs /def ?>

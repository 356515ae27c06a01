<?cs def:icon(icon_name)
  ?><svg class="icon" aria-hidden="true"><use href="/static/vendor/lucide/icons.svg#<?cs var:icon_name ?>"/></svg><?cs
/def ?>

<?cs def:no_data() ?><span class="muted" role="img" aria-label="No data">—</span><?cs /def ?>

<?cs def:or_dash(maybe) ?><?cs if:?maybe ?><?cs var:maybe ?><?cs else ?><?cs call:no_data() ?><?cs /if ?><?cs /def ?>

<?cs def:time(moment)
  ?><?cs if:?moment.iso ?><time datetime="<?cs var:moment.iso ?>"><?cs var:moment.utc ?></time><?cs
  else ?><?cs call:no_data() ?><?cs /if ?><?cs
/def ?>

<?cs def:status_pill(pill)
  ?><span class="pill <?cs var:pill.tone ?>" data-status="<?cs var:pill.label ?>" title="<?cs var:pill.meaning ?>"><?cs
  call:icon(pill.icon) ?><?cs var:pill.label ?></span><?cs
/def ?>

<?cs def:pill(look)
  ?><span class="pill <?cs var:look.tone ?>"><?cs call:icon(look.icon) ?><?cs var:look.label ?></span><?cs
/def ?>

<?cs def:simulated_tag()
  ?><span class="tag" title="Slurm schedules these GPUs, but there is no hardware behind them">simulated</span><?cs
/def ?>

<?cs def:chips(chip_texts, chip_icon) ?>
  <?cs if:?chip_texts ?>
    <ul class="chips">
      <?cs each:chip = chip_texts ?><li class="chip"><?cs call:icon(chip_icon) ?><?cs var:chip ?></li><?cs /each ?>
    </ul>
  <?cs else ?><?cs call:no_data() ?><?cs /if ?>
<?cs /def ?>

<?cs def:link_button(link_url, link_label, link_icon, link_style) ?>
  <a class="button <?cs var:link_style ?>" href="<?cs var:link_url ?>"><?cs call:icon(link_icon) ?><?cs var:link_label ?></a>
<?cs /def ?>

<?cs def:dialog_button(link_url, link_label, link_icon, link_style) ?>
  <a class="button <?cs var:link_style ?>" href="<?cs var:link_url ?>" data-dialog><?cs
    call:icon(link_icon) ?><?cs var:link_label ?></a>
<?cs /def ?>

<?cs def:refresh_button() ?>
  <a class="button square" href="<?cs var:frame.here ?>" aria-label="Refresh" title="Refresh" data-refresh><?cs
    call:icon("refresh-cw") ?></a>
<?cs /def ?>

<?cs def:copy_button(source_id, source_name) ?>
  <button type="button" class="button quiet square js-only" data-copy="<?cs var:source_id ?>"
          aria-label="Copy <?cs var:source_name ?>" title="Copy"><?cs call:icon("copy") ?><?cs call:icon("check") ?></button>
<?cs /def ?>

<?cs def:copy_row(copy_id, copy_text, copy_what) ?>
  <div class="copy-row">
    <code id="<?cs var:copy_id ?>"><?cs var:copy_text ?></code>
    <?cs call:copy_button(copy_id, copy_what) ?>
  </div>
<?cs /def ?>

<?cs def:banner_open(banner_tone, banner_icon) ?>
  <div class="banner <?cs var:banner_tone ?>"<?cs if:banner_tone == "red" ?> role="alert"<?cs /if ?>>
    <?cs call:icon(banner_icon) ?><div class="banner-body">
<?cs /def ?>
<?cs def:banner_close() ?></div></div><?cs /def ?>

<?cs def:banner(note_tone, note_icon, note_text) ?>
  <?cs call:banner_open(note_tone, note_icon) ?><p><?cs var:note_text ?></p><?cs call:banner_close() ?>
<?cs /def ?>

<?cs def:empty_open(empty_icon, empty_title) ?>
  <div class="empty">
    <span class="empty-symbol"><?cs call:icon(empty_icon) ?></span>
    <h2><?cs var:empty_title ?></h2>
<?cs /def ?>
<?cs def:empty_close() ?></div><?cs /def ?>

<?cs def:fold_open(fold_title) ?>
  <details class="card fold" open>
    <summary><h2><?cs var:fold_title ?></h2><?cs call:icon("chevron-down") ?></summary>
    <div class="card-body">
<?cs /def ?>
<?cs def:fold_close() ?></div></details><?cs /def ?>

<?cs def:fact(fact_label, fact_value) ?>
  <div><dt><?cs var:fact_label ?></dt><dd><?cs call:or_dash(fact_value) ?></dd></div>
<?cs /def ?>

<?cs def:tab_row(tab_links, tab_row_label) ?>
  <nav class="tabs" aria-label="<?cs var:tab_row_label ?>">
    <?cs each:tab_link = tab_links ?>
      <a href="<?cs var:tab_link.url ?>"<?cs if:?tab_link.current ?> aria-current="page"<?cs /if ?>><?cs var:tab_link.label ?></a>
    <?cs /each ?>
  </nav>
<?cs /def ?>

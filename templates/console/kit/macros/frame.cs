<?cs def:document_open(document_title) ?><!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="color-scheme" content="light dark">
  <title><?cs var:document_title ?> · Drover</title>
  <link rel="icon" href="/static/logo.svg" type="image/svg+xml">
  <link rel="stylesheet" href="/static/css/console.css">
  <script type="module" src="/static/js/console.js"></script>
</head>
<body>
<?cs /def ?>

<?cs def:brand() ?>
  <a class="brand" href="/"><img src="/static/logo.svg" alt="" width="26" height="26">Drover</a>
<?cs /def ?>

<?cs def:sidebar() ?>
  <div class="sidebar" id="sidebar" popover>
    <?cs if:?frame.project ?>
      <button type="button" class="selector" popovertarget="project-menu">
        <span><small>Project</small> <?cs var:frame.project ?></span><?cs call:icon("chevrons-up-down") ?>
      </button>
      <?cs call:link_menu("project-menu", frame.projects) ?>
    <?cs /if ?>
    <nav aria-label="Main">
      <?cs each:nav_group = frame.groups ?>
        <p class="nav-title"><?cs var:nav_group.title ?></p>
        <?cs each:nav_entry = nav_group.entries ?>
          <a href="<?cs var:nav_entry.url ?>"<?cs if:?nav_entry.current ?> aria-current="page"<?cs /if ?>><?cs
            call:icon(nav_entry.icon) ?><?cs var:nav_entry.label ?></a>
        <?cs /each ?>
      <?cs /each ?>
      <a class="nav-manual" href="/docs"<?cs if:?chapters ?> aria-current="true"<?cs /if ?>><?cs call:icon("book-open") ?>Manual</a>
    </nav>
    <button type="button" class="selector account" popovertarget="user-menu">
      <span class="avatar"><?cs call:icon("user") ?></span>
      <span><?cs var:frame.user ?> <small><?cs var:frame.role ?></small></span><?cs call:icon("chevrons-up-down") ?>
    </button>
    <form class="menu" id="user-menu" method="post" action="/sign-out" popover>
      <input type="hidden" name="csrf_token" value="<?cs var:csrf_token ?>">
      <a class="menu-item" href="/account"><?cs call:icon("user") ?><span>Password and API tokens</span></a>
      <button type="submit" class="menu-item"><?cs call:icon("log-out") ?><span>Sign out</span></button>
    </form>
  </div>
<?cs /def ?>

<?cs def:page_open(page_title) ?><?cs call:document_open(page_title) ?>
  <header class="rail">
    <a class="skip-link" href="#main">Skip to content</a>
    <?cs call:brand() ?>
    <span class="rail-project"><?cs var:frame.project ?></span>
    <button type="button" class="button quiet square rail-toggle" popovertarget="sidebar" aria-label="Navigation"><?cs
      call:icon("menu") ?></button>
    <?cs call:sidebar() ?>
  </header>
  <main class="page" id="main">
    <div class="banner green" id="notice" role="status"<?cs if:!?notice ?> hidden<?cs /if ?>>
      <?cs call:icon("circle-check") ?><p class="banner-body"><?cs var:notice ?></p>
      <button type="button" class="button quiet square js-only" aria-label="Dismiss" data-dismiss><?cs call:icon("x") ?></button>
    </div>
<?cs /def ?>
<?cs def:page_close() ?></main></body></html><?cs /def ?>

<?cs # The page's buttons go between these two. ?>
<?cs def:header_open(header_title, header_text) ?>
  <div class="page-header">
    <div><h1><?cs var:header_title ?></h1><p class="muted"><?cs var:header_text ?><?cs
      if:?frame.manual ?> <a href="<?cs var:frame.manual ?>">Learn more</a><?cs /if ?></p></div>
    <div class="buttons">
<?cs /def ?>
<?cs def:header_close() ?></div></div><?cs /def ?>

<?cs def:back_link(back_url, back_label) ?>
  <a class="back-link" href="<?cs var:back_url ?>"><?cs call:icon("arrow-left") ?><?cs var:back_label ?></a>
<?cs /def ?>

<?cs # A page without the sidebar, for those who are not signed in. ?>
<?cs def:door_open(door_title) ?><?cs call:document_open(door_title) ?>
  <main class="door"><?cs call:brand() ?><div class="card">
<?cs /def ?>
<?cs def:door_close() ?></div><p class="muted">Managed Slurm clusters on your own GPUs</p></main></body></html><?cs /def ?>

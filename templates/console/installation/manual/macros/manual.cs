<?cs def:manual_open(manual_title) ?><?cs call:page_open(manual_title) ?>
<div class="manual">
  <form class="search" role="search" method="get" action="/docs">
    <?cs call:icon("search") ?>
    <input type="search" name="q" value="<?cs var:query ?>" maxlength="<?cs var:query_limit ?>"
           placeholder="Search the manual" aria-label="Search the manual" autocomplete="off">
  </form>
  <article class="card prose">
<?cs /def ?>

<?cs def:manual_close() ?>
  </article>
  <nav class="manual-contents" aria-label="Manual">
    <a href="/docs">All pages</a>
    <?cs each:chapter = chapters ?>
      <details<?cs if:?chapter.open ?> open<?cs /if ?>>
        <summary><?cs var:chapter.title ?><?cs call:icon("chevron-down") ?></summary>
        <?cs each:entry = chapter.pages ?>
          <a href="<?cs var:entry.url ?>"<?cs if:?entry.current ?> aria-current="page"<?cs /if ?>><?cs var:entry.label ?></a>
          <?cs if:?entry.current && ?outline ?>
            <ul><?cs each:part = outline ?><li><a href="#<?cs var:part.anchor ?>"><?cs var:part.label ?></a></li><?cs /each ?></ul>
          <?cs /if ?>
        <?cs /each ?>
      </details>
    <?cs /each ?>
  </nav>
</div>
<?cs call:page_close() ?><?cs /def ?>

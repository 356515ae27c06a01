<?cs include!"console/installation/manual/macros/manual.cs" ?><?cs call:manual_open("Search the manual") ?>
<h1>Search: <?cs var:query ?></h1>
<?cs if:?hits ?>
  <p class="muted">Found in <?cs var:count ?>.<?cs if:?shown ?> These are the best <?cs var:shown ?>.<?cs /if ?></p>
  <ol class="manual-hits">
    <?cs each:hit = hits ?>
      <li>
        <a href="<?cs var:hit.url ?>"><?cs var:hit.page ?><?cs if:?hit.heading ?> › <?cs var:hit.heading ?><?cs /if ?></a>
        <p class="muted"><?cs each:part = hit.excerpt ?><?cs
          if:?part.match ?><mark><?cs var:part.match ?></mark><?cs else ?><?cs var:part.text ?><?cs /if ?><?cs /each ?></p>
      </li>
    <?cs /each ?>
  </ol>
<?cs else ?>
  <?cs call:empty_open("search-x", "No section has all of these words") ?>
  <p>Try fewer words, or look through <a href="/docs/troubleshooting">Troubleshooting</a>.</p>
  <?cs call:empty_close() ?>
<?cs /if ?>
<?cs call:manual_close() ?>

<?cs include!"console/installation/manual/macros/manual.cs" ?><?cs include!"console/installation/manual/macros/markdown.cs" ?>
<?cs call:manual_open(title) ?>
<?cs each:piece = pieces ?><?cs
  if:?piece.opens ?><?cs call:piece_open(piece) ?><?cs else ?><?cs call:piece_close(piece) ?><?cs /if ?><?cs
/each ?>
<?cs if:?previous || ?next ?>
  <nav class="manual-turn" aria-label="Nearby pages">
    <?cs if:?previous ?><a href="<?cs var:previous.url ?>" rel="prev"><small>Previous</small> <?cs var:previous.label ?></a><?cs /if ?>
    <?cs if:?next ?><a href="<?cs var:next.url ?>" rel="next"><small>Next</small> <?cs var:next.label ?></a><?cs /if ?>
  </nav>
<?cs /if ?>
<?cs call:manual_close() ?>

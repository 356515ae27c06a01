<?cs # The pieces of webapp/manual/markdown.h as HTML. A space between two tags here would show inside a sentence. ?>
<?cs def:piece_open(p) ?><?cs
  if:p.opens == "text" ?><?cs var:p.text ?><?cs
  elif:p.opens == "code" ?><code><?cs var:p.text ?></code><?cs
  elif:p.opens == "cell" ?><td><?cs
  elif:p.opens == "row" ?><tr><?cs
  elif:p.opens == "paragraph" ?><p><?cs
  elif:p.opens == "link" ?><a href="<?cs var:p.target ?>"><?cs
  elif:p.opens == "strong" ?><strong><?cs
  elif:p.opens == "emphasis" ?><em><?cs
  elif:p.opens == "item" ?><li><?cs
  elif:p.opens == "bullets" ?><ul><?cs
  elif:p.opens == "numbers" ?><ol<?cs if:?p.number ?> start="<?cs var:p.number ?>"<?cs /if ?>><?cs
  elif:p.opens == "quote" ?><blockquote><?cs
  elif:p.opens == "table" ?><div class="table-scroll" tabindex="0"><table><?cs
  elif:p.opens == "header_row" ?><thead><tr><?cs
  elif:p.opens == "header_cell" ?><th scope="col"><?cs
  elif:p.opens == "line_break" ?><br><?cs
  elif:p.opens == "rule" ?><hr><?cs
  elif:p.opens == "code_block" ?><div class="code-block"><pre id="<?cs var:p.target ?>" tabindex="0"><code><?cs
    var:p.text ?></code></pre><?cs call:copy_button(p.target, "this code") ?></div><?cs
  elif:p.number == "1" ?><h1 id="<?cs var:p.target ?>"><?cs
  else ?><div class="heading"><a class="anchor" href="#<?cs var:p.target ?>" aria-label="Link to this section"><?cs
    call:icon("link") ?></a><?cs
    if:p.number == "2" ?><h2 id="<?cs var:p.target ?>"><?cs else ?><h3 id="<?cs var:p.target ?>"><?cs /if ?><?cs
  /if ?><?cs
/def ?>

<?cs def:piece_close(p) ?><?cs
  if:p.closes == "cell" ?></td><?cs
  elif:p.closes == "row" ?></tr><?cs
  elif:p.closes == "paragraph" ?></p><?cs
  elif:p.closes == "link" ?></a><?cs
  elif:p.closes == "strong" ?></strong><?cs
  elif:p.closes == "emphasis" ?></em><?cs
  elif:p.closes == "item" ?></li><?cs
  elif:p.closes == "bullets" ?></ul><?cs
  elif:p.closes == "numbers" ?></ol><?cs
  elif:p.closes == "quote" ?></blockquote><?cs
  elif:p.closes == "table" ?></tbody></table></div><?cs
  elif:p.closes == "header_row" ?></tr></thead><tbody><?cs
  elif:p.closes == "header_cell" ?></th><?cs
  elif:p.number == "1" ?></h1><?cs
  elif:p.number == "2" ?></h2></div><?cs
  else ?></h3></div><?cs
  /if ?><?cs
/def ?>

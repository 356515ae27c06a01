<?cs if:?output_obstacle ?>
  <section class="card" id="job-no-output">
    <h2 class="card-title">Output</h2>
    <p class="card-body muted"><?cs var:output_obstacle ?></p>
  </section>
<?cs /if ?>
<?cs each:output = outputs ?>
  <section class="card" id="<?cs var:output.id ?>"<?cs if:?output.is_first_reading ?> data-poll="500"<?cs /if ?>>
    <h2 class="card-title"><?cs var:output.title ?><?cs if:?output.has_both ?> and errors<?cs /if ?><?cs
      if:?output_is_of_earlier_run ?> <span class="tag">Previous run</span><?cs /if ?></h2>
    <div class="card-body stack">
      <p class="muted output-source"><?cs if:?output.is_cut ?>The end of <?cs /if ?><code><?cs var:output.path ?></code> on <?cs
        var:output.node ?><?cs if:?output.age ?>, read <?cs call:age(output.age) ?> ago<?cs /if ?>.
        <?cs each:note = output.notes ?><?cs var:note ?> <?cs /each ?>
        <?cs if:?output.awaited ?><a class="no-js-only" href="<?cs var:frame.here ?>">Show the newest</a><?cs /if ?></p>
      <?cs if:?output.is_first_reading ?><p class="snapshot-age"><?cs call:icon("loader-circle") ?>Reading…</p>
      <?cs elif:?output.error ?><?cs call:banner("amber", "triangle-alert", output.error) ?>
      <?cs elif:?output.spans ?><pre class="terminal" id="<?cs var:output.id ?>-text" tabindex="0" data-tail><samp><?cs
        each:span = output.spans ?><?cs if:?span.style ?><span class="<?cs var:span.style ?>"><?cs var:span.text ?></span><?cs
        else ?><?cs var:span.text ?><?cs /if ?><?cs /each ?></samp></pre>
      <?cs elif:?output.is_empty ?><p>The file is empty.</p>
      <?cs else ?><p>The file has nothing that a terminal would show.</p><?cs /if ?>
    </div>
  </section>
<?cs /each ?>

<?cs include!"console/clusters/macros/tab.cs" ?>
<?cs call:tab_open() ?>
<?cs # Pages count back from the end, so only the last can follow. ?>
<section class="card" aria-label="Logs"<?cs if:?following && !?newer_url ?> data-poll="2000"<?cs elif:?lines ?> data-still<?cs /if ?>>
  <form class="toolbar choice-bar" method="get" action="<?cs var:url ?>" data-submit-on-change>
    <label>Node
      <select name="node">
        <option value="">Whole cluster</option>
        <?cs each:choice = nodes.choices ?><option value="<?cs var:choice.value ?>"<?cs if:?choice.chosen ?> selected<?cs /if ?>><?cs var:choice.value ?></option><?cs /each ?>
      </select>
    </label>
    <label>Log
      <?cs # The whole cluster has one log, so that is no choice to carry over to a node. ?>
      <select<?cs if:!?names_nodes ?> name="log"<?cs /if ?>>
        <?cs each:choice = logs.choices ?><option value="<?cs var:choice.value ?>"<?cs if:?choice.chosen ?> selected<?cs /if ?>><?cs var:choice.label ?></option><?cs /each ?>
      </select>
    </label>
    <label class="log-search">Search
      <input type="search" name="q" value="<?cs var:form.q.value ?>" maxlength="<?cs var:search_limit ?>" autocomplete="off">
    </label>
    <button type="submit" class="button">Show</button>
    <label class="log-follow js-only"><input type="checkbox" name="follow" value="1"<?cs if:?following ?> checked<?cs /if ?>> Follow</label>
    <a class="button" href="<?cs var:download_url ?>" download><?cs call:icon("download") ?>Download</a>
  </form>
  <?cs if:?fault ?>
    <div class="card-body"><?cs call:banner("amber", "triangle-alert", "This node is not answering, so newer lines may be missing: " + fault) ?></div>
  <?cs /if ?>
  <?cs if:?lines ?>
    <section class="log" aria-label="Lines, oldest first" tabindex="0" data-tail><ol data-seconds>
      <?cs each:line = lines ?><li><?cs call:time(line.at) ?><?cs
        if:?names_nodes ?><b><?cs if:?line.node ?><?cs var:line.node ?><?cs else ?>console<?cs /if ?></b><?cs /if
        ?><span><?cs var:line.text ?></span></li>
      <?cs /each ?>
    </ol></section>
  <?cs elif:?form.q.value ?>
    <?cs call:empty_open("search", "No line matches") ?><p>The search looks through the lines that Drover keeps.</p><?cs call:empty_close() ?>
  <?cs elif:?read_at ?>
    <?cs call:empty_open("scroll-text", "No lines") ?><p>Nothing has been written here in the last 30 days.</p><?cs call:empty_close() ?>
  <?cs else ?>
    <?cs call:empty_open("scroll-text", "Not read yet") ?><p>Drover has not read this node's logs. Its provisioning output may say why.</p><?cs call:empty_close() ?>
  <?cs /if ?>
  <div class="pager">
    <span class="muted log-note"><?cs var:total ?>.
      <?cs if:?collected && ?read_at ?>Last read <?cs call:time(read_at) ?>; the time beside a line is when it was read.<?cs /if ?>
      <?cs if:?released ?>This node has been released.<?cs /if ?></span>
    <?cs call:pager_step(older_url, "Older lines", "chevron-up") ?>
    <?cs call:pager_step(newer_url, "Newer lines", "chevron-down") ?>
  </div>
</section>
<?cs call:tab_close() ?>

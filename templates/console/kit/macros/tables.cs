<?cs def:table_search(search_label) ?>
  <form class="search" role="search" method="get" action="<?cs var:table.search.url ?>" data-search>
    <?cs call:icon("search") ?>
    <input type="search" name="q" value="<?cs var:table.search.value ?>" maxlength="<?cs var:table.search.limit ?>"
           placeholder="<?cs var:search_label ?>" aria-label="<?cs var:search_label ?>" autocomplete="off">
    <?cs each:kept = table.search.kept ?>
      <input type="hidden" name="<?cs var:kept.name ?>" value="<?cs var:kept.value ?>">
    <?cs /each ?>
    <button type="submit" class="button no-js-only">Search</button>
  </form>
  <div class="filters" id="table-filters" role="status" data-live>
    <?cs if:?table.search.clear_url ?>
      <a class="chip" href="<?cs var:table.search.clear_url ?>" title="Remove this filter">
        <span>Search: <?cs var:table.search.value ?></span><?cs call:icon("x") ?>
      </a>
      <span class="muted"><?cs var:table.search.matches ?></span>
    <?cs /if ?>
  </div>
<?cs /def ?>

<?cs def:table_open(table_label) ?>
  <section class="table-scroll" aria-label="<?cs var:table_label ?>" tabindex="0">
  <table>
    <thead><tr>
      <?cs each:column = table.columns ?>
        <th scope="col" class="<?cs var:column.style ?>"<?cs if:?column.order ?> aria-sort="<?cs var:column.order ?>"<?cs /if ?>>
          <?cs if:?column.url ?>
            <a href="<?cs var:column.url ?>"><?cs var:column.label ?><?cs
              if:!?column.order ?><?cs call:icon("chevrons-up-down") ?><?cs
              elif:column.order == "ascending" ?><?cs call:icon("arrow-up") ?><?cs
              else ?><?cs call:icon("arrow-down") ?><?cs /if ?></a>
          <?cs else ?><?cs var:column.label ?><?cs /if ?>
        </th>
      <?cs /each ?>
    </tr></thead>
    <tbody>
<?cs /def ?>
<?cs def:table_close() ?></tbody></table></section><?cs /def ?>

<?cs def:pager_step(step_url, step_label, step_icon) ?>
  <?cs if:?step_url ?>
    <a class="button quiet square" href="<?cs var:step_url ?>" aria-label="<?cs var:step_label ?>"><?cs call:icon(step_icon) ?></a>
  <?cs else ?>
    <button type="button" class="button quiet square" aria-label="<?cs var:step_label ?>" disabled><?cs
      call:icon(step_icon) ?></button>
  <?cs /if ?>
<?cs /def ?>

<?cs def:table_pager(pager_id) ?>
  <?cs if:?table.pager ?>
    <nav class="pager" aria-label="Pages">
      <button type="button" class="button quiet" popovertarget="<?cs var:pager_id ?>">
        <span class="muted">Rows per page</span> <?cs var:table.pager.size ?><?cs call:icon("chevron-down") ?>
      </button>
      <?cs call:link_menu(pager_id, table.pager.sizes) ?>
      <span class="pager-range"><?cs var:table.pager.range ?></span>
      <?cs call:pager_step(table.pager.previous_url, "Previous page", "chevron-left") ?>
      <?cs call:pager_step(table.pager.next_url, "Next page", "chevron-right") ?>
    </nav>
  <?cs /if ?>
<?cs /def ?>

<?cs def:filter_chips(chip_group) ?>
  <?cs each:filter = chip_group ?>
    <a class="chip" href="<?cs var:filter.url ?>"<?cs if:?filter.chosen ?> aria-current="true" title="Remove this filter"<?cs /if ?>><?cs
      var:filter.label ?><?cs if:?filter.count ?> <b><?cs var:filter.count ?></b><?cs /if ?><?cs if:?filter.chosen ?><?cs call:icon("x") ?><?cs /if ?></a>
  <?cs /each ?>
<?cs /def ?>

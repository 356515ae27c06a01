<?cs def:filter_select(filter, filter_label, filter_all) ?>
  <label><span><?cs var:filter_label ?></span>
    <select name="<?cs var:filter.name ?>">
      <option value=""><?cs var:filter_all ?></option>
      <?cs each:option = filter.choices ?><option<?cs if:?option.chosen ?> selected<?cs /if ?>><?cs var:option.value ?></option><?cs /each ?>
    </select>
  </label>
<?cs /def ?>
<?cs call:page_open(title) ?>
<?cs call:header_open(title, about) ?><?cs call:header_close() ?>
<div class="card">
  <form class="audit-filters" role="search" method="get" action="<?cs var:filter_url ?>">
    <label class="audit-search"><span>Search</span>
      <input type="search" name="q" value="<?cs var:form.q.value ?>" maxlength="<?cs var:search_limit ?>" autocomplete="off"></label>
    <?cs call:filter_select(form.actor, "Who", "Anybody") ?>
    <?cs call:filter_select(form.action, "Action", "Anything") ?>
    <?cs call:filter_select(form.outcome, "Outcome", "Any") ?>
    <label><span>From (UTC)</span><input type="date" name="from" value="<?cs var:form.from.value ?>"></label>
    <label><span>Until (UTC)</span><input type="date" name="until" value="<?cs var:form.until.value ?>"></label>
    <input type="hidden" name="limit" value="<?cs var:limit ?>">
    <button type="submit" class="button">Filter</button>
  </form>
  <?cs if:?active ?>
    <div class="toolbar">
      <?cs each:chip = active ?>
        <a class="chip" href="<?cs var:chip.url ?>" title="Remove this filter"><span><?cs var:chip.label ?></span><?cs call:icon("x") ?></a>
      <?cs /each ?>
      <span class="muted"><?cs var:matches ?></span>
    </div>
  <?cs /if ?>
  <div class="wraps-rows" id="audit-entries" data-live<?cs if:?has_pending ?> data-poll="5000"<?cs /if ?>>
  <?cs if:?entries ?>
    <?cs call:table_open("Changes, newest first") ?>
    <?cs each:entry = entries ?>
      <tr id="entry-<?cs var:entry.id ?>">
        <td><?cs call:time(entry.at) ?></td>
        <td><?cs var:entry.actor ?></td>
        <td><code class="audit-action"><?cs var:entry.action ?></code></td>
        <td class="long-text"><?cs call:or_dash(entry.subject) ?><?cs if:?entry.detail ?> <small><?cs var:entry.detail ?></small><?cs /if ?></td>
        <td class="long-text"><?cs if:?entry.outcome.label ?><?cs call:pill(entry.outcome) ?><?cs else ?><?cs call:no_data() ?><?cs /if ?><?cs
          if:?entry.reason ?> <small><?cs var:entry.reason ?></small><?cs /if ?></td>
        <td class="secondary"><?cs call:or_dash(entry.address) ?></td>
        <?cs if:?is_whole ?><td><?cs call:or_dash(entry.project) ?></td><?cs /if ?>
      </tr>
    <?cs /each ?>
    <?cs call:table_close() ?><?cs call:table_pager("page-sizes") ?>
  <?cs else ?>
    <?cs call:empty_open("scroll-text", "No changes match") ?><p>Remove a filter to see more.</p><?cs call:empty_close() ?>
  <?cs /if ?>
  </div>
</div>
<?cs call:page_close() ?>

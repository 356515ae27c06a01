<?cs include!"console/clusters/macros/tab.cs" ?>
<?cs call:tab_open() ?>
<form class="card toolbar choice-bar" method="get" action="<?cs var:url ?>" data-submit-on-change>
  <label>Show
    <select name="node">
      <option value="">Whole cluster</option>
      <?cs each:choice = nodes.choices ?><option value="<?cs var:choice.value ?>"<?cs if:?choice.chosen ?> selected<?cs /if ?>><?cs var:choice.value ?></option><?cs /each ?>
    </select>
  </label>
  <nav class="ranges" aria-label="Range">
    <?cs each:each_range = ranges ?><a class="button" href="<?cs var:each_range.url ?>"<?cs if:?each_range.current ?> aria-current="true"<?cs /if ?>><?cs var:each_range.label ?></a><?cs /each ?>
  </nav>
  <input type="hidden" name="range" value="<?cs var:range ?>">
  <label><span>From <span class="no-js-only">(UTC)</span></span> <input type="datetime-local" step="1" name="from" value="<?cs var:form.from.value ?>"></label>
  <label><span>To <span class="no-js-only">(UTC)</span></span> <input type="datetime-local" step="1" name="to" value="<?cs var:form.to.value ?>"></label>
  <button type="submit" class="button">Show</button>
</form>
<?cs if:?error ?><?cs call:banner("red", "circle-alert", error.message) ?>
<?cs elif:!?points ?>
  <div class="card">
    <?cs call:empty_open("chart-line", "No data in this range") ?><p>Drover takes a sample every 10 s while it runs and the nodes answer.</p><?cs call:empty_close() ?>
  </div>
<?cs else ?>
  <div class="charts js-only">
    <?cs each:chart = charts ?>
      <figure class="card">
        <figcaption class="card-title"><h2><?cs var:chart.title ?><?cs if:?chart.unit ?> (<?cs var:chart.unit ?>)<?cs /if ?></h2>
          <?cs if:?simulated && ?chart.of_gpus ?><?cs call:simulated_tag() ?><?cs /if ?></figcaption>
        <time-chart data-from="<?cs var:from.iso ?>" data-to="<?cs var:to.iso ?>" data-step="<?cs var:step_ms ?>" data-unit="<?cs var:chart.unit ?>"
                    data-first-column="<?cs var:chart.first_column ?>" data-columns="<?cs var:chart.width ?>"></time-chart>
      </figure>
    <?cs /each ?>
  </div>
  <p class="hint">Each point stands for <?cs var:step ?>, and a gap is missing data. <span class="js-only">Drag across a chart to zoom in.
    Dashed lines mark XIDs (X), reboots (R) and operations (O).</span></p>
  <details class="card fold" open>
    <summary><h2>Figures <?cs if:?simulated ?><?cs call:simulated_tag() ?><?cs /if ?></h2><?cs call:icon("chevron-down") ?></summary>
    <section class="table-scroll figures" aria-label="Figures" tabindex="0"><table id="figures" data-seconds>
      <thead>
        <tr><th scope="col" rowspan="2">Time</th><?cs each:chart = charts ?><th scope="col" colspan="<?cs var:chart.width ?>"><?cs var:chart.title ?><?cs if:?chart.unit ?> (<?cs var:chart.unit ?>)<?cs /if ?></th><?cs /each ?></tr>
        <tr><?cs each:chart = charts ?><?cs each:line = chart.series ?><th scope="col"><?cs var:line.label ?></th><?cs /each ?><?cs /each ?></tr>
      </thead>
      <tbody><?cs each:point = points ?>
<tr><th scope="row"><?cs call:time(point.at) ?></th><?cs each:cell = point.cells ?><td><?cs var:cell ?></td><?cs /each ?></tr><?cs /each ?>
      </tbody>
    </table></section>
  </details>
<?cs /if ?>
<?cs if:?events ?>
  <?cs call:fold_open("Events") ?>
  <ol class="events" id="events" data-seconds>
    <?cs each:event = events ?><li data-kind="<?cs var:event.kind ?>"><?cs call:time(event.at) ?><span><?cs var:event.text ?></span></li><?cs /each ?>
  </ol>
  <?cs call:fold_close() ?>
<?cs /if ?>
<?cs call:tab_close() ?>

<?cs # Radio buttons, each with a `remark` or the reason why it is `disabled`. ?>
<?cs def:radio_field(radios, radios_label, radios_missing) ?>
  <?cs call:choices_open(radios, radios_label, radios_missing) ?>
  <div class="choice-list">
    <?cs each:radio = radios.choices ?>
      <label class="choice"><input type="radio"<?cs call:choice_attributes(radios, radio) ?>>
        <span><?cs var:radio.value ?><?cs if:?radio.disabled || ?radio.remark ?>
          <small class="choice-remark"><?cs var:radio.disabled ?><?cs var:radio.remark ?></small><?cs /if ?></span></label>
    <?cs /each ?>
  </div>
  <?cs call:choices_close(radios, "") ?>
<?cs /def ?>

<?cs def:worded_button(worded_url, worded_verb, worded_subject) ?>
  <?cs if:?worded_url ?><a class="button" href="<?cs var:worded_url ?>" data-dialog><?cs var:worded_verb ?><span
    class="visually-hidden"> <?cs var:worded_subject ?></span></a><?cs /if ?>
<?cs /def ?>

<?cs def:address_cells(held) ?>
  <th scope="row"><code><?cs var:held.address ?></code></th>
  <td class="address-type"><?cs var:held.kind ?><?cs if:?held.holding ?> <span class="tag"><?cs var:held.holding ?></span><?cs /if ?></td>
<?cs /def ?>

<?cs def:address_status(held) ?>
  <?cs call:pill(held.look) ?><?cs if:?held.fault ?><small class="remark"><?cs var:held.fault ?></small><?cs /if ?>
<?cs /def ?>

<?cs def:address_buttons(held) ?>
  <div class="row-buttons">
    <?cs call:worded_button(held.reserve_url, "Reserve", held.address) ?>
    <?cs call:worded_button(held.detach_url, "Detach", held.address) ?>
    <?cs call:worded_button(held.release_url, "Release", held.address) ?>
  </div>
<?cs /def ?>

<?cs include!"console/network/macros/network.cs" ?>
<?cs call:form_dialog_open("Attach Reserved IP", "") ?>
<?cs if:?form.address.choices ?>
  <?cs call:radio_field(form.address, "Reserved address", "Please select an address") ?>
  <?cs if:?present.address ?>
    <p>Once it answers, <code><?cs var:present.address ?></code> is detached and <?cs
      if:?present.reserved ?>stays with the project<?cs else ?>goes back to the site<?cs /if ?>. SSH sessions there may end;
      batch jobs go on.</p>
  <?cs /if ?>
  <p class="muted">People who knew this address from another cluster will be told by SSH that its host key has changed.</p>
<?cs else ?>
  <p>This project has no unattached Reserved address at this cluster's site. Reserve one under
    <a href="<?cs var:addresses_url ?>">Addresses</a>, or detach one from its cluster.</p>
<?cs /if ?>
<?cs call:form_dialog_close("Attach", "primary") ?>

<?cs call:form_dialog_open(title, "") ?>
<?cs call:banner("blue", "info", "Every member's jobs can pull whatever these credentials can, and whoever is root on a node can read them. Use a read-only token.") ?>
<?cs if:?address ?><dl class="facts"><?cs call:fact("Address", address) ?></dl>
<?cs else ?><?cs call:text_field(form.address, "Address", "Address is required",
                                 "Such as nvcr.io, docker.io or registry.example:5000/team. With a path, it serves only the images below it.") ?><?cs /if ?>
<?cs call:text_field(form.username, "User Name", "", "For nvcr.io it is $oauthtoken. Leave it empty for no credentials.") ?>
<?cs call:field_open(form.password, "Password or Token", "") ?>
<input type="password"<?cs call:field_attributes(form.password) ?> autocomplete="new-password">
<?cs if:?has_password ?><?cs call:field_close(form.password, "Leave it empty to keep the stored one.") ?>
<?cs else ?><?cs call:field_close(form.password, "It is stored sealed, and never shown again. Up to 16,384 characters.") ?><?cs /if ?>
<?cs call:code_field(form.ca_certificate, "CA Certificate", "", "In PEM format. Only for a registry whose certificate no public authority signed.") ?>
<div class="field" data-field>
  <label class="choice">
    <input type="checkbox"<?cs call:field_attributes(form.plain_http) ?> value="yes"<?cs if:?form.plain_http.value ?> checked<?cs /if ?>>
    <span>Plain HTTP<small>Nodes also accept any certificate. Others on the network could read the password, or change an image.</small></span>
  </label>
<?cs call:field_close(form.plain_http, "") ?>
<?cs call:form_dialog_close("Save", "primary") ?>

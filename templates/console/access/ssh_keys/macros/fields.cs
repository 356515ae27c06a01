<?cs def:key_fields(name_field, key_field, name_missing, key_missing) ?>
  <?cs call:text_field(name_field, "Key Name", name_missing, "To recognise it by, such as work-laptop.") ?>
  <?cs call:code_field(key_field, "Public Key", key_missing,
                       "The content of a .pub file, such as ~/.ssh/id_ed25519.pub. No key yet? Run ssh-keygen.") ?>
<?cs /def ?>

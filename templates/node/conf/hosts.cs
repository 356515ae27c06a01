<?cs each:node = nodes ?><?cs var:node.address ?> <?cs var:node.name ?>
<?cs /each ?>

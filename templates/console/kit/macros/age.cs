<?cs # Takes what `age_set` has set. ?>
<?cs def:age(shown_age) ?><span data-age="<?cs var:shown_age.ms ?>"><?cs var:shown_age ?></span><?cs /def ?>

<?cs include!"console/alerts/macros/alerts.cs" ?><?cs
include!"console/catalog/macros/catalog.cs" ?>
<?cs call:form_dialog_open(title, "") ?>
<?cs call:text_field(form.name, "Channel Name", "Channel name is required", "Up to 50 lowercase letters, digits and hyphens.") ?>
<?cs call:one_of_field(form.kind, "Kind", "A webhook gets signed JSON. Slack takes the URL of an incoming webhook.") ?>
<fieldset class="stack" data-shown-by="kind" data-shown-for="mail">
  <legend class="visually-hidden">For mail</legend>
  <?cs if:?mail_problem ?><?cs call:banner("amber", "triangle-alert", mail_problem) ?><?cs /if ?>
  <?cs call:text_field(form.recipients, "Recipients", "", "For mail: up to 20 addresses, separated by commas.") ?>
</fieldset>
<fieldset data-shown-by="kind" data-shown-for="webhook slack">
  <legend class="visually-hidden">For a webhook or Slack</legend>
  <?cs if:?old_host ?><?cs call:text_field(form.url, "URL", "", "Leave it empty to keep the one at " + old_host + ".") ?>
  <?cs else ?><?cs call:text_field(form.url, "URL", "", "For a webhook or Slack: up to 2000 characters. Only its host is ever shown again.") ?><?cs /if ?>
</fieldset>
<?cs call:option_box(form.every_rule, "Add it to all of this project's rules") ?>
<?cs call:form_dialog_close("Save", "primary") ?>

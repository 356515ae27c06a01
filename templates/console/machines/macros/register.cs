<?cs include!"console/machines/macros/fields.cs" ?>
<?cs def:register_open() ?><?cs call:page_open("Register Machines") ?>
<?cs call:back_link("/machines", "Machines") ?>
<?cs call:header_open("Register Machines", "Debian or Ubuntu servers with systemd and sshd. Drover logs in only after you accept their host keys.") ?>
<?cs call:header_close() ?>
<div class="stack">
  <section class="card">
    <h2 class="card-title"><?cs call:icon("key-round") ?>The Console's Public Key</h2>
    <div class="card-body stack">
      <?cs if:?console_key ?>
        <p>Add this line to the SSH user's <code>~/.ssh/authorized_keys</code> on each machine, and on the jump host.</p>
        <?cs call:copy_row("console-key", console_key, "the console's public key") ?>
      <?cs else ?><p>The key is made when a runner first starts, and none has yet.</p><?cs /if ?>
    </div>
  </section>
  <?cs if:!?form.site.choices ?>
    <?cs call:banner_open("amber", "triangle-alert") ?>
    <p>Machines belong to a pool site, and there is none yet. Add one in the <a href="/catalog">Catalog</a> first.</p>
    <?cs call:banner_close() ?>
  <?cs /if ?>
  <?cs call:tab_row(ways, "Ways to register") ?>
<?cs /def ?>
<?cs def:register_close() ?></div><?cs call:page_close() ?><?cs /def ?>

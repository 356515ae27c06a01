<?cs def:members_tab_open() ?><?cs call:tab_open() ?>
  <?cs if:?lagging_nodes ?>
    <?cs call:banner_open("amber", "triangle-alert") ?>
    <p>These nodes missed a change, so a new member's jobs would fail there. Each gets it once it answers again, and at
      Reconfigure Cluster.</p>
    <?cs call:chips(lagging_nodes, "server") ?>
    <?cs call:banner_close() ?>
  <?cs /if ?>
  <?cs call:tab_row(sub_tabs, "Login User Management") ?>
<?cs /def ?>

<?cs def:state_cell(thing) ?>
  <td class="member-state"><?cs call:pill(thing.state) ?><?cs if:?thing.fault ?><small><?cs var:thing.fault ?></small><?cs /if ?></td>
<?cs /def ?>

<?cs def:member_access(who) ?>
  <?cs var:who.keys ?><?cs if:?who.sudo ?> <span class="tag">sudo</span><?cs /if ?>
  <?cs if:?who.user ?><small>Linked to <?cs var:who.user ?></small><?cs /if ?>
  <?cs if:?who.mail ?><small class="long-text">Mail to <?cs var:who.mail ?><?cs if:?who.mail_fault ?> failed. <?cs var:who.mail_fault ?><?cs /if ?></small><?cs /if ?>
<?cs /def ?>

<?cs def:menu_cell(thing) ?>
  <?cs if:?thing.actions ?>
    <td class="center">
      <?cs call:person_menu_open(thing) ?><?cs call:action_items(thing.actions) ?><?cs call:person_menu_close() ?>
    </td>
  <?cs /if ?>
<?cs /def ?>

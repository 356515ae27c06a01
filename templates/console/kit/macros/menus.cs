<?cs # Menus are popovers, so they open, close and stay on top without scripts. ?>
<?cs def:link_menu(menu_id, menu_links) ?>
  <div class="menu" id="<?cs var:menu_id ?>" popover>
    <?cs each:menu_link = menu_links ?>
      <a class="menu-item" href="<?cs var:menu_link.url ?>"<?cs if:?menu_link.current ?> aria-current="true"<?cs /if ?>>
        <span><?cs var:menu_link.label ?></span><?cs if:?menu_link.current ?><?cs call:icon("check") ?><?cs /if ?>
      </a>
    <?cs /each ?>
  </div>
<?cs /def ?>

<?cs def:action_items(action_list) ?>
  <?cs each:entry = action_list ?>
    <?cs if:?entry.obstacle ?>
      <button type="button" class="menu-item<?cs if:?entry.destructive ?> destructive<?cs /if ?>" aria-disabled="true">
        <?cs call:icon(entry.icon) ?><span><?cs var:entry.label ?> <small><?cs
          if:?entry.brief_obstacle ?><?cs var:entry.brief_obstacle ?><?cs else ?><?cs var:entry.obstacle ?><?cs /if ?></small></span>
      </button>
    <?cs else ?>
      <a class="menu-item<?cs if:?entry.destructive ?> destructive<?cs /if ?>" href="<?cs var:entry.url ?>" data-dialog>
        <?cs call:icon(entry.icon) ?><span><?cs var:entry.label ?></span>
      </a>
    <?cs /if ?>
  <?cs /each ?>
<?cs /def ?>

<?cs def:action_button(shortcut) ?>
  <?cs if:?shortcut.obstacle ?>
    <button type="button" class="button" aria-disabled="true" title="<?cs var:shortcut.obstacle ?>"><?cs
      call:icon(shortcut.icon) ?><?cs var:shortcut.label ?></button>
  <?cs elif:?shortcut.url ?>
    <?cs call:dialog_button(shortcut.url, shortcut.label, shortcut.icon, "") ?>
  <?cs /if ?>
<?cs /def ?>

<?cs # The macros that every page may call. docs/console-components.md describes them.
?><?cs include!"console/parts/basics.cs"
?><?cs include!"console/parts/menus.cs"
?><?cs include!"console/parts/fields.cs"
?><?cs include!"console/parts/tables.cs"
?><?cs include!"console/parts/frame.cs"
?><?cs include!"console/parts/dialogs.cs" ?>

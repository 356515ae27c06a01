<?cs # The macros that every page may call. docs/console-components.md describes them.
?><?cs include!"console/kit/parts/basics.cs"
?><?cs include!"console/kit/parts/menus.cs"
?><?cs include!"console/kit/parts/fields.cs"
?><?cs include!"console/kit/parts/tables.cs"
?><?cs include!"console/kit/parts/frame.cs"
?><?cs include!"console/kit/parts/dialogs.cs" ?>

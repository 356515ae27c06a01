<?cs # The macros that every page may call. docs/dev/console-components.md describes them.
?><?cs include!"console/kit/macros/basics.cs"
?><?cs include!"console/kit/macros/age.cs"
?><?cs include!"console/kit/macros/menus.cs"
?><?cs include!"console/kit/macros/fields.cs"
?><?cs include!"console/kit/macros/tables.cs"
?><?cs include!"console/kit/macros/frame.cs"
?><?cs include!"console/kit/macros/dialogs.cs" ?>

# Drover writes this file; changes to it are lost.
<?cs each:switch = switches ?>SwitchName=<?cs var:switch.name ?> Nodes=<?cs var:switch.nodes ?>
<?cs /each ?><?cs if:?switches ?>SwitchName=drover.top Switches=<?cs var:switch_names ?>
<?cs /if ?>

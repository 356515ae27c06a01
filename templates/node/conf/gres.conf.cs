# Drover writes this file; changes to it are lost.
<?cs each:gres = gpus ?><?cs if:?gres.node ?>NodeName=<?cs var:gres.node ?> <?cs /if ?>Name=gpu<?cs
    if:?gpu_type ?> Type=<?cs var:gpu_type ?><?cs /if ?> File=<?cs var:gres.devices ?>
<?cs /each ?>

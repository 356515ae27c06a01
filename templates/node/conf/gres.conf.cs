# Drover writes this file; changes to it are lost.
<?cs each:gres = gpus ?><?cs if:?gres.node ?>NodeName=<?cs var:gres.node ?> <?cs /if ?>Name=gpu<?cs
    if:?gres.type ?> Type=<?cs var:gres.type ?><?cs /if ?> <?cs if:?gres.is_slice ?>MultipleFiles<?cs else ?>File<?cs
    /if ?>=<?cs var:gres.devices ?> Flags=nvidia_gpu_env
<?cs /each ?>

# Drover writes this file; changes to it are lost.
<?cs if:?gpu_devices ?>Name=gpu<?cs if:?gpu_type ?> Type=<?cs var:gpu_type ?><?cs /if ?> File=<?cs var:gpu_devices ?>
<?cs /if ?>

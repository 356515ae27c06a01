
This is the login node of the Slurm cluster <?cs var:cluster ?>. Run work through sbatch, srun or salloc.

  Console  <?cs var:console ?>
<?cs each:volume = volumes ?>  Volume   <?cs var:volume.path ?> (<?cs var:volume.name ?><?cs if:?volume.read_only ?>, read-only<?cs /if ?>)
<?cs /each ?>

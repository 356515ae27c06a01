# Drover writes this file; changes to it are lost.
DbdHost=localhost
SlurmUser=slurm
AuthType=auth/munge
PidFile=/run/slurm/slurmdbd.pid
LogFile=/var/log/slurm/slurmdbd.log
StorageType=accounting_storage/mysql
StorageHost=localhost
StorageUser=slurm
StorageLoc=slurm_acct_db
# Single records go when the console's do. The totals that sreport shows stay.
PurgeJobAfter=<?cs var:history_days ?>days
PurgeStepAfter=<?cs var:history_days ?>days
PurgeSuspendAfter=<?cs var:history_days ?>days
PurgeEventAfter=<?cs var:history_days ?>days
PurgeResvAfter=<?cs var:history_days ?>days
PurgeTXNAfter=<?cs var:history_days ?>days

# Drover writes this file; changes to it are lost.
ClusterName=<?cs var:cluster_name ?>
SlurmctldHost=<?cs var:controller.hostname ?>(<?cs var:controller.address ?>)
SlurmUser=slurm
AuthType=auth/munge
StateSaveLocation=/var/lib/drover/slurmctld
SlurmdSpoolDir=/var/lib/drover/slurmd/spool
SlurmctldPidFile=/run/slurm/slurmctld.pid
SlurmdPidFile=/run/slurmd.pid
SlurmctldLogFile=/var/log/slurm/slurmctld.log
SlurmdLogFile=/var/log/slurm/slurmd.log
SrunPortRange=<?cs var:srun_ports ?>
GroupUpdateTime=5
MailProg=/var/lib/drover/kit/mail.sh
ScronParameters=enable
MpiDefault=<?cs var:mpi ?><?cs if:?needs_mpirun ?> # needs-mpirun<?cs /if ?><?cs if:?pmix_workers ?> # pmix-on:<?cs var:pmix_workers ?><?cs /if ?>
PropagateResourceLimitsExcept=MEMLOCK
# A requeued job keeps the output of its earlier runs.
JobFileAppend=1

# Workers are dynamic and fetch this file, so they come and go without a restart.
SlurmctldParameters=enable_configless
MaxNodeCount=<?cs var:node_limit ?>
TreeWidth=65533
# A node that stopped answering comes back by itself; one that a person set down does not.
ReturnToService=1
# A GPU server can take a quarter of an hour to boot.
ResumeTimeout=1800
# A large GPU job can take minutes to give its memory back, and Slurm would drain the node after one.
UnkillableStepTimeout=300
<?cs if:?has_checks ?>HealthCheckProgram=/var/lib/drover/kit/health/periodic.sh
HealthCheckInterval=60
TaskProlog=/var/lib/drover/kit/scratch/task-prolog.sh
<?cs /if ?># Partitions stay as they are, also those that root made. Drover merges its own changes into them.
ReconfigFlags=KeepPartInfo

# Room for 100,000 jobs in the queue, beside those that have just ended.
MaxJobCount=200000
MaxArraySize=100001
SchedulerType=sched/backfill
PriorityType=priority/multifactor
PriorityWeightFairshare=100000
PriorityWeightAge=10000
# A job that none of its partitions could ever run is refused. kit/job_submit.lua and kit/cli_filter.lua say what they do.
EnforcePartLimits=ANY
JobSubmitPlugins=lua
CliFilterPlugins=lua
<?cs if:?refuses_containers ?># refuses-containers
<?cs /if ?>SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=<?cs var:memory_per_cpu ?>
GresTypes=gpu
<?cs if:?cpus_per_gpu ?># A GPU brings its share of the CPUs, and they bring their share of the memory.
DefCpuPerGPU=<?cs var:cpus_per_gpu ?>
<?cs /if ?><?cs if:?switches ?>TopologyPlugin=topology/tree
<?cs /if ?><?cs if:?simulated ?>
# The nodes claim their plan's hardware, and have no cgroups of their own.
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
<?cs elif:?confined ?>
ProctrackType=proctrack/cgroup
TaskPlugin=task/cgroup,task/affinity
<?cs else ?>
# A worker has no usable cgroups, so nothing holds a job to its CPUs, memory and GPUs.
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
<?cs /if ?>
JobAcctGatherType=jobacct_gather/linux
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=<?cs var:controller.address ?>
AccountingStorageEnforce=associations,limits,qos
AccountingStorageTRES=gres/gpu
AccountingStoreFlags=job_comment

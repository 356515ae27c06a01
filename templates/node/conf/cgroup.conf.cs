# Drover writes this file; changes to it are lost.
<?cs if:?confined ?>ConstrainCores=yes
ConstrainDevices=yes
ConstrainRAMSpace=yes
ConstrainSwapSpace=yes
<?cs elif:?can_disable_cgroups ?>CgroupPlugin=disabled
<?cs else ?>CgroupPlugin=cgroup/v1
<?cs /if ?>

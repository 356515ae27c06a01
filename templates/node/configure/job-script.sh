#!/bin/bash
# What slurm.conf names for each prolog and epilog, under that script's name. Users' jobs get the script in force. The
# test job gets the one on trial, whose failure is recorded and hidden from Slurm: it would drain the node.
folder=/var/lib/drover/job-scripts
name=${0##*/}

if [[ ${SLURM_JOB_UID:-} == 0 && ${SLURM_JOB_COMMENT:-} == drover-trial && -e $folder/trial/$name ]]; then
    result=$folder/results/$name.$SLURM_JOB_ID
    /usr/bin/timeout --kill-after=5 60 "$folder/trial/$name" >"$result.output" 2>&1
    echo $? >"$result"
    exit 0
fi
[[ ! -e $folder/live/$name ]] || exec "$folder/live/$name"

# The nodes' scripts for jobs' mail and scratch folders, in a copy whose paths lead to a folder of the test's.
# shellcheck disable=SC2016,SC2154 # `output` is bats's
load ../../support/all

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    STATE=$PWD/drover SCRATCH=$PWD/drover/scratch
    mkdir -p bin run drover/{enabled,slurmctld,slurmd/spool/conf-cache}
    cp -r "$checkout"/templates/node/{kit,probes} drover
    sed -i "s|/var/lib/drover|$STATE|g; s|/run/drover|$PWD/run|g; s|/etc/slurm/|$PWD/|; s|/usr/local/bin/sbcast|$PWD/sbcast|; s|^export PATH=|&$PWD/bin:|" \
        drover/kit/{common.sh,mail.sh,scratch/*} drover/probes/mail.sh
    touch drover/enabled/slurmctld
    echo worker-1 >drover/slurmd/name
    ln -s drover/slurmd/spool/conf-cache/slurm.conf slurm.conf
    printf '%s\n' "MailProg=$STATE/kit/mail.sh" "TaskProlog=$STATE/kit/scratch/task-prolog.sh" >slurm.conf
    export SLURM_JOB_UID=$UID SLURM_JOB_GID=${GROUPS[0]}
}

# mail JOB SUBJECT
mail() {
    SLURM_JOB_ID=$1 drover/kit/mail.sh -s "$2" somebody
}

# answers WORD...: one session, with a question for each word. Prints the last answer's fields from the third on.
answers() {
    bash -c '. drover/probes/mail.sh; exec 5>"$PWD/answer"; for word; do : >"/proc/$$/fd/5"; answer "$word" server 7 >>"/proc/$$/fd/5"; done' - "$@"
    cut -f 3,4 answer | tr '\t' ' '
}

prolog() {
    SLURM_JOB_ID=$1 bash -c '. drover/kit/scratch/folders.sh; make_scratch'
}

epilog() {
    SLURM_JOB_ID=$1 drover/kit/scratch/epilog.sh
}

# told JOB [VARIABLE=VALUE...]
told() {
    env -i "SLURM_JOB_ID=$1" "${@:2}" drover/kit/scratch/task-prolog.sh | paste -sd ' '
}

@test "mail stays on the controller until the console has stored it" {
    mail 7 $'two\nlines\tand a tab'
    assert_equal "$(answers stored)" '7 two lines and a tab'
    assert_equal "$(answers unsure unsure)" '7 two lines and a tab'
    assert_equal "$(answers unsure stored)" ''
    assert_equal "$(<run/mail-unreached)" ' server 7 0 '
}

@test "one job's flood is only counted, and leaves room for another job" {
    mail 7 first
    touch "drover/slurmctld/drover-mail/$UID.7."{1..49}
    mail 7 over && mail 7 over && mail 8 other
    assert_equal "$(answers unsure | grep . | sort | paste -sd ,)" '2,7 first,8 other'
}

@test "TMPDIR is the scratch folder unless the user chose one" {
    prolog 7
    assert_equal "$(stat -c %a "$SCRATCH/7")" 700
    assert_equal "$(told 7)" "export SLURM_TMPDIR=$SCRATCH/7 export TMPDIR=$SCRATCH/7"
    assert_equal "$(told 7 "TMPDIR=$SCRATCH/6/below")" "$(told 7)"
    assert_equal "$(told 7 TMPDIR=/tmp)" "export SLURM_TMPDIR=$SCRATCH/7"
    assert_equal "$(told 7 "TMPDIR=$SCRATCH/7/below")" "export SLURM_TMPDIR=$SCRATCH/7"
}

@test "a job that began without a folder is told of none" {
    echo 'MailProg=/bin/true' >slurm.conf
    prolog 7
    assert_equal "$(told 7)" ''
    assert_equal "$(told 7 "TMPDIR=$SCRATCH/6" "SLURM_TMPDIR=$SCRATCH/6")" 'unset SLURM_TMPDIR unset TMPDIR'
}

@test "a folder goes with its last part, and no link or mount in it is followed" {
    require_root
    prolog 7
    SLURM_HET_JOB_ID=7 prolog 8
    mkdir kept "$SCRATCH/7/a b" && touch kept/file && ln -s "$PWD/kept" "$SCRATCH/7/link"
    epilog 7
    assert_equal "$(told 7) $(ls "$SCRATCH")" "$(told 8) 7"
    SLURM_JOB_ID=8 unshare --mount sh -c 'mount --bind kept "drover/scratch/7/a b" && drover/kit/scratch/epilog.sh'
    assert_equal "$(ls "$SCRATCH")|$(ls kept)" '|file'
}

@test "the sweep takes what no epilog did, but only on the controller's word" {
    require_root
    prolog 7 && prolog 8 && prolog 9
    touch "$SCRATCH"/{7,8,9}/file
    touch -d '1 minute ago' run/scratch/*
    rm run/scratch/9 # as by a boot
    printf '#!/bin/sh\ncat "%s"\n' "$PWD/queue" >bin/squeue && chmod +x bin/squeue && : >queue
    drover/kit/scratch/sweep.sh
    assert_equal "$(cd "$SCRATCH" && echo *)" '7 8'
    printf '%s\n' JOBID 8 >queue
    drover/kit/scratch/sweep.sh
    assert_equal "$(ls "$SCRATCH")" 8
}

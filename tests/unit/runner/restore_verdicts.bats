# What becomes of a restored queue's jobs, from stand-in evidence. The queue was saved at 5000.
# shellcheck disable=SC2154 # `output` is bats's
load ../../support/all

NODE=$BATS_TEST_DIRNAME/../../../templates/node

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    printf '%s\n' 'open w1' 'open w2' 'answered w1' 'answered w2' >evidence
    : >queue
}

# waiting NAME [RAW_ID [SUBMITTED [RESTARTS]]]
waiting() {
    echo "$1 ${2:-$1} PENDING ${3:-4000} 1500 100 1 n/a ${4:-0}" >>queue
}

# running NAME WORKER [RAW_ID [IS_BATCH]]
running() {
    echo "$1 ${3:-$1} RUNNING 4000 1500 100 ${4:-1} $2 0 $2" >>queue
    known "placed ${3:-$1} $2"
}

known() {
    printf '%s\n' "$@" >>evidence
}

verdicts_are() {
    assert_equal "$(awk -v saved=5000 -v seen=5010 -f "$NODE/restore/judge.awk" evidence queue | sort | paste -sd ,)" "$1"
}

@test "jobs that still wait or still run are left alone" {
    waiting 1
    running 2 w1
    running 3 w1 3 0
    running 4+0 w1 4
    running 4+1 w2 5
    known 'step 2 batch running w1' 'step 2 0 running w1' 'step 4 batch running w1' 'job 1 1 PENDING 4000' 'launch 2 1500 4990 w1'
    verdicts_are ''
}

@test "a waiting job is held if a worker, the console or accounting has seen it start" {
    waiting 1 && waiting 2 && waiting 3 && waiting 4+0 4 && waiting 4+1 5
    known 'launch 1 1500 4900 w1' 'job 2 2 FAILED 4000' 'record 3 STARTED 4000' 'launch 4 1500 5001 w2'
    verdicts_are 'hold 1 started,hold 2 started,hold 3 started,hold 4 started'
}

@test "a scrontab entry is never held, since Slurm would refuse" {
    waiting 1 && waiting 2 && running 3 w1 && running 4 w3 && waiting 5
    known 'cron 1' 'cron 2' 'cron 3' 'cron 4' 'launch 1 1500 5001 w1' 'record 2 CANCELLED 4000' 'open w3'
    verdicts_are 'cancel 2 cancelled,hold 5 silent,reschedule 3 gone'
}

@test "an earlier run of a requeued job does not count" {
    waiting 1 1 4990 1
    waiting 2 2 4990 1
    known 'launch 1 1500 4950 w1' 'job 1 1 NODE_FAIL 4000' 'record 1 STARTED 4000' 'launch 2 1500 5002 w1'
    verdicts_are 'hold 2 started'
}

@test "what was cancelled is cancelled again, and no other task of its array" {
    waiting 1
    for task in 1 2 3 4 5; do
        waiting "2_$task" 2
    done
    known 'job 1 1 CANCELLED 4000' 'job 2_2 2 CANCELLED 4000' 'job 2_[3-5:2] 2 CANCELLED 4000'
    verdicts_are 'cancel 1 cancelled,cancel 2_2 cancelled,cancel 2_3 cancelled,cancel 2_5 cancelled'
}

@test "an id that only a worker knows holds the next task of its user's arrays" {
    waiting 2_1 2 && waiting 2_2 2 && waiting 2_3 2
    known 'job 2_1 7 COMPLETED 4000' 'launch 7 1500 5001 w1' 'launch 8 1500 5002 w1' 'launch 9 1600 5002 w1'
    verdicts_are 'hold 2_1 started,hold 2_2 task,lost 8,lost 9'
}

@test "a running job that its worker no longer has is withdrawn, and one that is ending is waited for" {
    running 1 w1 && running 2 w1 && running 3 w1
    known 'step 2 batch ended w1' 'step 3 batch running w2'
    verdicts_are 'await 2,stray 3 w2,withdraw 1 gone,withdraw 3 running'
}

@test "a job that started after the copy is a stray on each of its workers" {
    waiting 1
    known 'step 1 batch running w1' 'step 1 0 running w2' 'step 9 0 running w2' 'job 9 9 RUNNING 5003'
    verdicts_are 'hold 1 running,lost 9,stray 1 w1,stray 1 w2,stray 9 w2'
}

@test "a silent worker may have run any waiting job, unless it was down already" {
    waiting 1 && waiting 2_1 2 && waiting 2_2 2 && running 3 w3
    verdicts_are 'pin 3 silent'
    known 'open w3'
    verdicts_are 'hold 1 silent,hold 2 silent,pin 3 silent'
}

@test "a controller that worked unseen for long may have had any job cancelled" {
    waiting 1 && waiting 2
    known 'launch 2 1500 9000 w1'
    verdicts_are 'hold 1 unseen,hold 2 started'
}

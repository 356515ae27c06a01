#!/usr/bin/env bats
# Which queued jobs keep their memory when the defaults change, from stand-in rows of sinfo and squeue.
load ../../support/all

# kept OLD NEW NODES JOBS: prints "JOB=MEMORY_PER_CPU" for each that is given one. Job 9 asks for memory by the node.
kept() {
    awk -v old="$1" -v new="$2" -v whole=NO -f "$BATS_TEST_DIRNAME/../../../templates/node/kit/queued-memory.awk" \
        <(echo "$3") <(echo 9) <(echo "$4") | awk -F '[ =]' 'NR % 2 == 0 { print $3 "=" $5 }' | xargs
}

@test "when a poorer machine replaces one, a job that needs it is left to the new defaults" {
    assert_equal "$(kept '8000 8' '4000 8' $'worker-1 64 512000\nworker-1 64 512000\nworker-2 64 256000' '1 8000M 1 4 1 4 OK N/A N/A N/A N/A
2 8000M 1 1 1 1 NO N/A N/A N/A N/A
3 8000M 2 2 2 1 NO N/A N/A N/A N/A
4 8000M 2 2 2 1 OK N/A gres:gpu:h100:8 N/A N/A
5 8000M 2 2 2 1 OK N/A N/A gres/gpu:8 N/A
6 100M 1 1 1 1 OK N/A N/A N/A N/A
9 8000M 1 1 1 1 OK N/A N/A N/A N/A')" '1=8000 2=8000 5=8000'
}

@test "when a GPU brings twice the CPUs, a job that would no longer fit keeps its total" {
    assert_equal "$(kept '7200 8' '3900 16' 'worker-1 128 500000' '1 7200M 1 1 1 1 OK N/A gres/gpu:8 N/A N/A
2 7000M 1 1 1 1 OK N/A gres/gpu:8 N/A N/A
3 7200M 1 8 1 8 OK N/A gres/gpu N/A N/A')" '2=3500 3=7200'
}

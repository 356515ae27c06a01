#!/usr/bin/env bats
# Hostile text, input past the limits, secrets, surprises for jobs, and a cluster that lies. The tests build on each
# other, in this order.
# shellcheck disable=SC2154 # `code`, `body` and `checkout` are from the support files
load ../../support/all
load ../../support/jobs

HELPERS=$checkout/tests/support/bad_input
# shellcheck disable=SC2016,SC2034 # it is meant to look like shell syntax, and `sign_in` reads it
PASSWORD='pass "word" <drover-x> $(false) `false` &=%+'

# The command lines of the console's processes, until the file `watching` goes.
watch_processes() {
    local roots
    roots="$(<"$CONSOLE/pid") $(service_pid drover) $(service_pid nginx) $(service_pid postgres)"
    while [[ -e $CONSOLE/watching ]]; do
        ps -e -ww --forest -o pid=,ppid=,args= |
            awk -v roots=" $roots " 'index(roots, " " $1 " ") || $2 in below { below[$1]; print }'
        sleep 0.1
    done >"$CONSOLE/processes"
}

start_receiver() {
    local ports=${DROVER_TEST_PORTS:-20000-29999}
    export DROVER_WEBHOOK_RANGES=127.78.$((RANDOM % 250 + 1)).$((RANDOM % 250 + 1))
    export HOOKS=http://$DROVER_WEBHOOK_RANGES:${ports#*-}
    node "$checkout/tests/support/receiver.js" "$DROVER_WEBHOOK_RANGES" "${ports#*-}" "$BATS_FILE_TMPDIR/hooks" &>/dev/null 3>&- 4>&- &
    export RECEIVER=$!
}

# The cluster "good" has secrets in its scripts. "other" fails to be created, so that Retry can be tried.
setup_file() {
    export CANARY=/var/tmp/ran$RANDOM SECRET=$SRANDOM$SRANDOM
    start_receiver
    export DROVER_SMTP_URL=smtp://${HOOKS#*//} DROVER_MAIL_FROM=drover@example.org DROVER_SMTP_USER=drover DROVER_SMTP_PASSWORD=smtp$SECRET
    start_console
    touch "$CONSOLE/watching"
    watch_processes 3>&- 4>&- &
    submit_cluster good "$(jq -n --arg secret "$SECRET" '{workers: 1,
        lifecycle_script: "#!/bin/sh\nkey=script\($secret)\ncat /proc/[0-9]*/cmdline >/root/processes 2>&1 || true",
        slurm: {worker_prolog: "#!/bin/sh\nkey=script\($secret)", extra_conf: "# script\($secret)"}}')"
    submit_cluster other '{"workers": 1, "lifecycle_script": "#!/bin/sh\necho \"<drover-x>\"; exit 1"}'
    api POST /alert-channels "{\"name\": \"hook\", \"kind\": \"webhook\", \"url\": \"$HOOKS/url$SECRET\"}" --header 'Idempotency-Key: a'
    json .secret >"$CONSOLE/signing-secret"
    add_user viewer default viewer >/dev/null
    make_key spare
    sign_in
    BROWSER_NAME=viewer sign_in viewer
    wait_for_status good Running
    wait_for_status other Failed
    rm "$CONSOLE/watching"
    JOB=$(submit_job good true --hold --job-name="<drover-x a=\"b\">|\$(touch $CANARY)" --comment=$'one\n<drover-x>')
    export JOB
}

teardown_file() {
    kill "$RECEIVER" || true
    remove_console
}

teardown() { show_console_log; }

# ask_scontrol: runs the commands on standard input in one process.
ask_scontrol() {
    on_node good login scontrol --oneliner 2>&1 | sed 's/^\(scontrol: \)*//'
}

@test "random hostlists and times mean what they mean to scontrol" {
    local kind cases=$BATS_TEST_TMPDIR/cases notation=$BATS_TEST_TMPDIR/notation glib
    read -ra glib < <(pkg-config --cflags --libs glib-2.0)
    cc -D_GNU_SOURCE -I "$checkout/webapp" -o "$notation" "$HELPERS/notation.c" "$checkout"/webapp/slurm/{hostlist,duration}.c \
        "$checkout"/webapp/base/{arena,buffer,clock,context,list,text}.c "${glib[@]}"
    for kind in hostnames hostlist; do
        "$notation" "$kind" "${SEED:-1}" 500 >"$cases"
        awk -v kind="$kind" '{ print "show", kind, $1; print "show hostnames END" }' "$cases" | ask_scontrol |
            awk '/^show / { next } $0 == "END" { print line; line = ""; next } { line = line (line == "" ? "" : " ") $0 }' |
            paste <(cut -f 1 "$cases") - | diff "$cases" -
    done
    # Drover takes 0 for no limit, as sbatch does, and so never gives a partition that time.
    "$notation" time "${SEED:-1}" 300 >"$cases"
    awk 'BEGIN { print "create PartitionName=times" } { print "update PartitionName=times MaxTime=" $1; print "show partition times" }
        END { print "delete PartitionName=times" }' "$cases" | ask_scontrol | sed -n 's/^PartitionName=.* MaxTime=\(\S*\).*/\1/p' |
        sed 's/^00:00:00$/UNLIMITED/' | paste <(cut -f 1 "$cases") - | diff "$cases" -
}

# assert_kept_secret FILE VALUE...
assert_kept_secret() {
    local value
    [[ -s $1 ]] || fail "$1 is empty"
    for value in "${@:2}"; do
        ((${#value} >= 10)) || fail "\"$value\" is too short to be a secret"
        ! grep -aF -m 1 -- "$value" "$1" | cut -c 1-300 | grep '' || fail "$1 holds $value"
    done
}

@test "secrets are in no dump, log, step output, page or process list" {
    local node link secrets found=$BATS_TEST_TMPDIR
    api POST /ssh-keys "$(jq -n --rawfile public_key "$CONSOLE/spare.key" '{name: $public_key, $public_key}')"
    assert_code 422
    api POST /alert-channels/hook/test
    wait_until 30 grep -qs "url$SECRET" "$BATS_FILE_TMPDIR/hooks"
    link=$(drover password-link --user viewer)
    request "/${link#http://*/}"
    on_node good worker-1 cat /var/lib/drover/munge/munge.key >"$found/munge.key"
    secrets=("$TOKEN" "$PASSWORD" "smtp$SECRET" "url$SECRET" "${link#*token=}" "$(<"$CONSOLE/signing-secret")"
        "$(awk '/drover_session/ { print $7 }' "$CONSOLE/first.cookies")"
        "$(sed -n 5p "$DROVER_HOME/ssh/console_key")" "$(sed -n 5p "$CONSOLE/spare.key")")
    for key in "$found/munge.key" "$DROVER_HOME/secret.key"; do
        secrets+=("$(head -c 24 "$key" | base64)" "$(head -c 24 "$key" | od -An -v -tx1 | tr -d ' \n')")
    done

    pg_dump "$(console_setting database)" >"$found/dump" # which has the steps' output and the nodes' logs
    grep -q 'COPY public.step_outputs' "$found/dump"
    cat "$CONSOLE"/*log "$DROVER_HOME"/logs/* >"$found/logs"
    cp "$CONSOLE/processes" "$found/processes"
    for node in $(sql "select name from nodes where cluster_id = $(cluster_id good)"); do
        on_node good "$node" sh -c 'cat /root/processes /proc/[0-9]*/cmdline 2>/dev/null; true' >>"$found/processes"
        on_node good "$node" find /var/log/drover /var/log/slurm -type f -exec cat {} + >>"$found/logs"
    done
    grep -aq 'bash -s' "$found/processes"
    grep -aq slurmctld "$found/processes"
    node "$HELPERS/pages.js" read viewer "$found/pages"
    for place in dump logs processes pages; do
        assert_kept_secret "$found/$place" "${secrets[@]}" "script$SECRET"
    done
    # Admins may read the scripts, and nothing else.
    node "$HELPERS/pages.js" read first "$found/pages" '^/(account|people|audit|projects/default/(alert|ssh|clusters/good))'
    grep -q "script$SECRET" "$found/pages"
    assert_kept_secret "$found/pages" "${secrets[@]}"
}

@test "every text field of the API refuses hostile and oversized text by name, unless it is free text" {
    wait_for_answer "/clusters/good/jobs/$JOB" .id
    node "$HELPERS/fields.js" try
}

@test "a preview says where a setting lets Slurm end running jobs" {
    api POST '/clusters/good/actions/configure?dry_run=true' '{"extra_conf": "InactiveLimit=5", "partitions": [{"name": "p", "options": "PreemptMode=CANCEL"}]}'
    assert_contains "$body" 'With the change to InactiveLimit, PreemptMode in p, Slurm itself may end jobs'
}

@test "a job that a signal has paused is named in a preview, and waited for" {
    local job waiting
    job=$(submit_job good 'sleep 600')
    wait_for_answer "/clusters/good/jobs/$job" '.state == "RUNNING"'
    on_node good login scancel --full --signal=STOP "$job"
    api POST /clusters/good/refresh
    wait_for_answer "/clusters/good/jobs/$job" '.state == "STOPPED"'
    api POST '/clusters/good/nodes/worker-1/replace?dry_run=true' '{}'
    assert_contains "$body" "\"id\":\"$job\""
    api POST /clusters/good/nodes/worker-1/replace '{}'
    waiting=$(json .operation)
    wait_for_answer "/operations/$waiting" '.state == "waiting"'
    api POST "/operations/$waiting/cancel"
    wait_for_operation "$waiting" cancelled
    on_node good login scancel "$job"
}

# assert_stored FIELD TEXT: the text holds what that field was given.
assert_stored() {
    local text
    text=$(jq --exit-status --raw-output --arg field "$1" '.[] | select(.field | endswith($field)) | .text' "$CONSOLE/stored.json")
    assert_contains "$2" "$text"
}

@test "free text reaches nodes and exports unchanged, and runs nowhere" {
    local node cluster
    node "$HELPERS/fields.js" store
    assert_stored 'public_keys[0]' "$(on_node good login cat /etc/ssh/drover/console_keys/ada)"
    assert_stored worker_prolog "$(on_node good worker-1 cat /var/lib/drover/job-scripts/live/worker_prolog)"
    assert_stored 'retry lifecycle_script' "$(on_node other worker-1 cat /root/script)"
    api GET /clusters/good/lifecycle-script
    assert_stored 'lifecycle-script lifecycle_script' "$(json .lifecycle_script)"
    wait_for_answer /clusters/good/nodes/worker-1 .reason
    assert_stored 'drain reason' "$(on_node good login sinfo --noheader --Node --partition=main --format=%E)"
    api GET /ssh-keys
    assert_stored 'ssh-keys public_key' "$(json '.items[].public_key')"
    api GET /api/v1/catalog
    assert_stored setup_script "$(json '.. | strings')"
    assert_stored reimage_command "$(json '.. | strings')"
    [[ ! -e $CANARY ]]
    for cluster in good other; do
        for node in $(sql "select name from nodes where cluster_id = $(cluster_id "$cluster")"); do
            on_node "$cluster" "$node" test ! -e "$CANARY"
        done
    done
}

@test "every page shows that text unchanged and inert, and so does every form, query and path that is given more" {
    node "$HELPERS/pages.js" fill first "$BATS_TEST_TMPDIR/pages"
    grep -qF "<drover-x a=\"b\">|\$(touch $CANARY)" "$BATS_TEST_TMPDIR/pages"
}

# refused STATUS MESSAGE METHOD PATH JQ_PROGRAM
refused() {
    jq -n --rawfile key "$CONSOLE/laptop.key.pub" "$5" >"$CONSOLE/body"
    api "$3" "$4" "@$CONSOLE/body"
    assert_code "$1"
    assert_contains "$body" "$2"
}

@test "counts and sizes past a limit are refused, naming it" {
    refused 413 '1 MiB' POST /ssh-keys '{name: ("a" * 1100000)}'
    refused 422 'at most 2000 items' POST /clusters/good/actions/update-ssh-keys '{ssh_keys: [range(2001) | "a"]}'
    refused 422 'at most 50 SSH keys' POST /clusters/good/actions/update-ssh-keys '{ssh_keys: [range(51) | "a"]}'
    refused 422 'at most 256 workers' POST /clusters/good/actions/scale '{workers: 257}'
    refused 422 'at most 50 partitions' POST /clusters/good/actions/configure '{partitions: [range(51) | {name: "p\(.)"}]}'
    refused 422 'At most 500 settings' POST /clusters/good/actions/configure '{extra_conf: ("A=1\n" * 501)}'
    refused 422 'A hostlist may name at most' POST /clusters/good/actions/configure '{partitions: [{name: "p", nodes: "n[1-999999999]"}]}'
    # shellcheck disable=SC2016 # jq's variable
    refused 422 'at most 20 keys' POST /clusters/good/members '{login: "bob", public_keys: [range(21) | $key]}'
    refused 422 'at most 365 days' POST /clusters/good/groups '{name: "long", time_limit: "99999999-0"}'
    refused 422 'from 0 to 1000000' POST /clusters/good/groups '{name: "large", gpu_cap: 1e10 | floor}'
    api GET "/clusters?q=$(printf 'a%.0s' {0..200})"
    assert_contains "$body" 'at most 200 characters'
    api GET "/clusters?q=$(printf 'a%.0s' {0..9000})"
    assert_code 414
    assert_contains "$body" 'An address may have at most 8 KiB'
    api GET /clusters '' --header "Cookie: $(printf 'a%.0s' {0..9000})"
    assert_contains "$body" 'A header may have at most 8 KiB'

    sql "insert into ssh_keys (project_id, owner_id, name, public_key, fingerprint)
         select project_id, owner_id, n, public_key, n from ssh_keys, generate_series(1, 100) n where name = 'laptop'"
    make_key another
    refused 422 'at most 100 keys' POST /ssh-keys "{name: \"another\", public_key: \"$(<"$CONSOLE/another.key.pub")\"}"
}

@test "a cluster whose nodes send false and endless output harms no other" {
    local node liar job since
    liar=$(cluster_id other)
    for node in $(sql "select name from nodes where cluster_id = $liar"); do
        on_node other "$node" install /dev/stdin /usr/local/bin/bash <"$HELPERS/false-shell.sh"
    done
    # The console starts its shells anew.
    stop_console
    resume_console
    wait_until 60 has_rows "finished_jobs where cluster_id = $liar and gpus = 10000000"
    wait_until 60 has_rows "gpus join nodes n on n.id = node_id where cluster_id = $liar and index = 63"
    wait_until 60 has_rows "log_reads where fault like '%longer than the limit%'"
    wait_until 60 has_rows "live_jobs where cluster_id = $liar"
    since=$(sql 'select now()')
    node "$HELPERS/pages.js" read first "$BATS_TEST_TMPDIR/pages" '^/projects/default/(clusters/other|billing|alert)'
    request /metrics --header "Authorization: Bearer $TOKEN"
    assert_code 200
    api GET '/usage.csv?by=member'
    assert_contains "$body" "\"'=<drover-x"

    on_node other "$(sql "select name from nodes where cluster_id = $liar and is_controller")" touch /run/lie-goes-on
    api POST /clusters/other/actions/restart-login
    assert_code 202
    api POST /clusters/good/actions/update-ssh-keys '{"ssh_keys": ["laptop"]}'
    wait_for_operation "$(json .operation)"
    job=$(submit_job good true --hold)
    wait_for_answer "/clusters/good/jobs/$job" '.state == "PENDING"'
    wait_until 60 has_rows "snapshots where cluster_id = $liar and fault like '%reads it slowly'"
    wait_until 60 has_rows "samples where cluster_id = $(cluster_id good) and at > '$since'::timestamptz - interval '15 s'"
    refute grep -E 'out of memory|ERROR: ' "$CONSOLE/log" "$DROVER_HOME"/logs/postgres*
}

#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # the scripts are for nodes; the variables are from support/
# Lifecycle scripts on real nodes. They count their runs on the shared volume.

load ../../support/all
load ../../support/create_form

LONG_NAME=a-name-of-fifty-characters-which-is-the-most-there

setup_file() {
    export DROVER_LEASE_SECONDS=3
    "$checkout/tests/support/stand-in-mirror" "$BATS_FILE_TMPDIR/mirror"
    APT_CONFIG=$BATS_FILE_TMPDIR/mirror/apt.conf start_console
    add_key laptop
    sign_in
}

teardown_file() { remove_console; }
teardown() { show_console_log; }

runs_in() {
    on_node "$1" login sort "/shared/$2" | paste -sd,
}

@test "an uploaded .py from Windows runs once on every node, and a name of 50 characters is accounted" {
    printf '%s\r\n' 'import os' 'with open("/shared/python", "a") as runs:' \
        '    print(os.environ["DROVER_NODE"], os.environ["DROVER_ROLES"], os.getuid(), "é", file=runs)' |
        iconv -f UTF-8 -t UTF-16 >"$CONSOLE/setup.py"
    assert_equal "${#LONG_NAME}" 50
    submit_create_form "$LONG_NAME" --form "lifecycle_file=@$CONSOLE/setup.py"
    assert_code 303
    wait_for_status "$LONG_NAME" Running
    assert_json .confines_jobs false
    assert_equal "$(runs_in "$LONG_NAME" python)" 'controller controller 0 é,login login 0 é,worker-1 worker 0 é'

    on_login "$LONG_NAME" 'srun --job-name=counted true'
    job_is_accounted() { on_node "$LONG_NAME" login sacct -XnP -o JobName,State | grep -qx 'counted|COMPLETED'; }
    wait_until 60 job_is_accounted
    api POST "/clusters/$LONG_NAME/actions/terminate"
}

@test "the script has the further packages, and a job has the module that it wrote" {
    create_cluster tools "$(script_json '#!/bin/bash -e
mkdir -p /shared/modulefiles/team
echo "setenv(\"TEAM\", \"$(hello)\")" >/shared/modulefiles/team/1.lua' | jq '.packages = ["hello"]')"
    assert_equal "$(on_login tools "srun bash -c 'module load team && echo \$TEAM && hello'" | xargs)" 'greeting greeting'
    api POST /clusters/tools/actions/terminate
}

@test "a .sh with CRLF runs once on every node though the runner crashes, and its daemon lives on" {
    submit_cluster shell "$(script_json "$(printf '%s\r\n' '#!/bin/bash' 'sleep 9999 &' \
        'echo "$DROVER_NODE" >>/shared/shell' 'until [[ -e /shared/go ]]; do echo waiting; sleep 0.1; done')")"
    all_have_started() { [[ $(runs_in shell shell 2>/dev/null) == controller,login,worker-1 ]]; }
    wait_until 120 all_have_started
    local runner
    runner=$(pgrep -P "$(service_pid drover)" -x drover-runner)
    # shellcheck disable=SC2046 # one word for each process
    kill -KILL "$runner" $(pgrep -P "$runner")
    on_node shell login touch /shared/go
    wait_for_operation "$operation"
    assert_contains "$(json '.steps[] | select(.name == "lifecycle") | .outputs')" 'has already succeeded'
    all_have_started
    assert_equal "$(on_node shell worker-1 pgrep -cfx 'sleep 9999')" 1
    api POST /clusters/shell/actions/terminate
}

@test "a script that sleeps and then fails shows its exit code and output, and that node takes no job" {
    submit_cluster failing "$(script_json '#!/bin/sh
echo "$DROVER_NODE" >>/shared/failing
[ "$DROVER_ROLES" = worker ] || exit 0
sleep 1; printf "no <such> package"; exit 7')"
    wait_for_operation "$operation" failed
    assert_contains "$(json .error)" 'failed on worker-1: The lifecycle script exited with code 7'
    assert_json '[.steps[].outputs[] | select(.exit_code != 0) | .node, .exit_code]' '["worker-1",7]'
    browse /projects/default/clusters/failing/details
    assert_contains "$(page_text)" 'exit code 7 no <such> package'
    refute on_node failing login timeout 60 srun --immediate=1 true
    refute on_node failing worker-1 pgrep -x 'slurmd(-wlm)?'
}

@test "Retry takes a corrected script, and does not take its exit code for a fault of SSH" {
    api POST /clusters/failing/actions/retry '{"lifecycle_script": "# mended\n#!/bin/sh\n"}'
    assert_code 422
    assert_equal "$(cluster_status failing)" Failed
    api POST /clusters/failing/actions/retry '{"lifecycle_script": "#!/bin/sh\nexit 255\n"}'
    wait_for_operation "$(json .operation)" failed
    assert_contains "$(json .error)" 'failed on worker-1: The lifecycle script exited with code 255'
}

@test "Retry runs the script again everywhere only when asked to" {
    api POST /clusters/failing/actions/retry '{"rerun_lifecycle_script": true, "lifecycle_script":
        "#!/bin/sh\necho $DROVER_NODE again >>/shared/failing\n[ $DROVER_ROLES != worker ]"}'
    wait_for_operation "$(json .operation)" failed

    local dialog=/projects/default/clusters/failing/actions/retry
    browse /projects/default/clusters/failing/details
    assert_contains "$body" "<a class=\"button primary\" href=\"$dialog\""
    open_form "$dialog"
    assert_contains "$(page_text)" '[ $DROVER_ROLES != worker ]'
    post_form "$dialog" $'lifecycle_script=#!/bin/sh\r\necho $DROVER_NODE mended >>/shared/failing'
    assert_code 303
    wait_for_status failing Running
    assert_equal "$(runs_in failing failing)" \
        'controller,controller again,login,login again,worker-1,worker-1 again,worker-1 mended'
    assert_equal "$(on_login failing 'srun hostname')" worker-1
    assert_answers_match_openapi
}

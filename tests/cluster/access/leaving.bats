#!/usr/bin/env bats
# What a person or a member loses when they leave, and what a member's jobs get.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../../support/all
load ../../support/members

export MEMBERS_CLUSTER=team
WAITS='until [ -e ~/go ]; do sleep 0.2; done'

setup_file() {
    start_console
    create_cluster team '{"workers": 1, "slurm": {"extra_conf": "ScronParameters=enable"}}'
}
teardown_file() { remove_console; }
teardown() {
    end_slow_operation
    let_console_in
    show_console_log
}

let_console_in() {
    on_node team login sh -c '[ ! -e /root/cluster ] || mv /root/cluster /var/lib/drover/cluster'
}

end_slow_operation() {
    sql "update operations set state = 'succeeded', finished_at = now(), fence = null where title = 'Slow'"
}

# add_person NAME ROLE: with a key of their name, which root has too.
add_person() {
    TOKEN=$(add_user "$1" default "$2") add_key "$1"
    apply POST /actions/update-ssh-keys "{\"ssh_keys\": [\"laptop\", \"$1\"]}"
}

# open_session LOGIN KEY: it lasts until it is ended, and `is_open LOGIN KEY` until then.
open_session() {
    SSH_KEY=$2 as_member "$1" "exec -a session-$1-$2 sleep 600" &>/dev/null 3>&- &
    wait_until 60 is_open "$@"
}

is_open() {
    on_node team login pgrep --full "^session-$1-$2 " >/dev/null
}

is_shut() {
    ! is_open "$@" && ! SSH_KEY=$2 as_member "$1" true 2>/dev/null
}

jobs_are() {
    [[ $(on_node team login squeue --noheader --format=%T --user="$1" | xargs) == "$2" ]]
}

@test "removing a person ends their keys, members and SSH sessions on a busy cluster, and no job or other session" {
    add_person leaver admin
    add_member own '{"user": "leaver"}'
    make_key shared
    add_member shared "$(jq -n --rawfile a "$CONSOLE/shared.key.pub" --rawfile b "$CONSOLE/leaver.key.pub" '{public_keys: [$a, $b]}')"
    as_member own "sbatch --wrap '$WAITS'; setsid srun sh -c '$WAITS; touch finished' </dev/null &>/dev/null &"
    wait_until 60 jobs_are own 'RUNNING RUNNING'
    as_member own 'echo "0 0 1 1 * true" | scrontab -'
    for session in 'root leaver' 'root laptop' 'own own' 'shared leaver' 'shared shared'; do
        open_session "${session% *}" "${session#* }"
    done

    sign_in
    open_form /projects/default/settings/people/leaver/remove
    dialog=$(page_text)
    sql "insert into operations (project_id, cluster_id, kind, title, state, cancellable, created_at, started_at, fence, resume_after)
        select project_id, id, 'reconfigure', 'Slow', 'running', false, now(), now(), 1, now() + '1 hour' from clusters"
    post_form /projects/default/settings/people/leaver/remove
    assert_code 303
    wait_until 60 is_shut root leaver
    wait_until 60 is_shut own own
    wait_until 60 is_shut shared leaver
    for way in 'The key leaver for root on team' 'The member own on team' 'The key leaver for the member shared on team'; do
        assert_contains "$dialog" "$way"
    done

    # An operation that read the keys earlier writes them back.
    on_node team login tee -a /root/.ssh/authorized_keys <"$CONSOLE/leaver.key.pub"
    wait_until 60 is_shut root leaver
    wait_until 60 jobs_are own 'RUNNING RUNNING'
    end_slow_operation
    wait_until 90 answer_is /members/own .state disabled
    is_open root laptop
    is_open shared shared
    jobs_are own 'RUNNING RUNNING'
    on_login team touch /shared/home/own/go
    wait_until 60 on_login team test -e /shared/home/own/finished
    members_api POST /actions/update-ssh-keys '{"ssh_keys": ["leaver"]}'
    assert_contains "$body" 'has left this project'
}

@test "disabling reaches a login node that was out of reach, and says so meanwhile" {
    add_person away researcher
    open_session root away
    on_node team login sh -c 'cat /var/lib/drover/cluster >/root/cluster 2>/dev/null; echo 0 >/var/lib/drover/cluster'
    api PATCH /api/v1/people/away '{"disabled": true}'
    assert_code 200
    has_failed() { api GET /lockouts && [[ $(json '.items[0].error') != null ]]; }
    wait_until 60 has_failed
    sign_in
    browse /projects/default/settings
    assert_contains "$(page_text)" 'Not ended yet'
    let_console_in
    wait_until 60 is_shut root away
    is_recorded() { api GET '/audit-log?action=access.ended&q=away' && [[ $(json '.items[0].detail') == *'ended: 1' ]]; }
    wait_until 60 is_recorded
}

@test "an admin who becomes a researcher loses sudo and the root session of an earlier key, and keeps their member" {
    add_person lowered admin
    open_session root lowered
    apply POST /actions/update-ssh-keys '{"ssh_keys": ["laptop"]}'
    add_member lowered '{"user": "lowered", "sudo": true}'
    as_member lowered 'sudo -n bash -c "exec -a session-sudo-lowered sleep 600"' &>/dev/null 3>&- &
    wait_until 60 is_open sudo lowered
    api PATCH /people/lowered '{"role": "researcher"}'
    wait_until 60 is_shut root lowered
    wait_until 60 refute is_open sudo lowered
    wait_until 60 answer_is /members/lowered '[.state, .sudo]' '["ready",false]'
    as_member lowered '! sudo -n true'
}

@test "a job with --export=NONE has the login environment, and workers stay closed to SSH" {
    add_member plain
    as_member plain 'sbatch --wait --export=NONE -o out --wrap "/usr/bin/env"'
    assert_equal "$(as_member plain 'grep -E "^(HOME|USER)=|^PATH=.*/usr/bin" out | sed s/^PATH=.*/PATH/ | sort | xargs')" \
        'HOME=/shared/home/plain PATH USER=plain'
    assert_contains "$(as_member plain 'ssh-keygen -qt ed25519 -N "" -f ~/.ssh/id_ed25519; cp .ssh/{id_ed25519.pub,authorized_keys}
        ssh -o BatchMode=yes -o StrictHostKeyChecking=no worker-1 true 2>&1; echo "exit $?"')" 'exit 25'
}

@test "once a member is ready, their next job has their new groups" {
    apply POST /groups '{"name": "vision"}'
    add_member mover '{"groups": ["vision"]}'
    # Jobs keep the controller's cache fresh until the change has been made there.
    as_member mover 'while id -nG mover | grep -q vision; do srun id -nG >>seen; done' 3>&- &
    wait_until 60 as_member mover grep -q vision seen
    apply PATCH /members/mover '{"groups": []}'
    assert_equal "$(as_member mover srun id -nG)" mover
    wait $! || true
}

@test "a removed member's scrontab entry never runs again, and the removal ends" {
    add_member timed
    uid=$(as_member timed 'echo private >secret; id -u')
    as_member timed 'printf "%s\n" "#SCRON -t 1" "0 0 1 1 * true" >table; scrontab table'
    jobs_are timed PENDING
    apply POST /members/timed/disable '{"jobs": "finish"}'
    jobs_are timed ''
    assert_contains "$(on_login team scrontab -u timed -l)" '#DISABLED: 0 0 1 1 * true'
    apply POST /members/timed/remove '{"jobs": "finish"}'
    wait_until 90 answer_is /members 'any(.items[]; .login == "timed")' false
    assert_equal "$(on_login team stat -c %u /shared/home/timed/secret)" "$uid"
}

@test "a newcomer with a removed member's login gets their files only on request" {
    add_member reused
    as_member reused 'echo private >secret'
    apply POST /members/reused/remove '{"jobs": "cancel"}'
    members_api POST '/members?dry_run=true' "$(member_json reused '{"inherit_files": true}')"
    inherited=$(json .home)
    add_member reused
    refute as_member reused cat /shared/home/reused/secret
    assert_equal "$(as_member reused 'srun id -un; pwd')" $'reused\n'"/shared/home/reused-$(as_member reused id -u)"
    assert_equal "$inherited" /shared/home/reused
}

@test "a group's link lists its members alone" {
    apply POST /groups '{"name": "art"}'
    add_member painter '{"groups": ["art"]}'
    add_member martian
    sign_in
    browse /projects/default/clusters/team/users/groups
    browse "$(grep -oP 'href="\K[^"]*=art' <<<"$body")"
    assert_contains "$(page_text)" painter
    assert_lacks "$(page_text)" martian
    answer_is '/members?group=art' '[.items[].login]' '["painter"]'
    assert_answers_match_openapi
}

#!/usr/bin/env bats
# What root sets with sacctmgr and scontrol, beside Drover's members and groups. Each test runs on both Slurm releases.
# shellcheck disable=SC2154 # variables of the support files
load ../support/all
load ../support/changes
load ../support/members

setup_file() {
    start_console
    submit_cluster old '{"workers": 1, "image": "v1-slurm22.05-debian12"}'
    create_cluster new '{"workers": 1}'
    wait_for_status old Running
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

on_both() {
    for MEMBERS_CLUSTER in new old; do
        say "--- on $MEMBERS_CLUSTER"
        "$@"
    done
}

as_root() {
    on_node "$MEMBERS_CLUSTER" controller "$@"
}

manage() {
    as_root sacctmgr --immediate "$@"
}

# accounting ACCOUNTS
accounting() {
    as_root sacctmgr -nP show associations WOPLimits "account=$1" \
        format=account,user,partition,share,grptres,grpjobs,maxwall,maxsubmit,qos | sort
}

default_account() {
    as_root sacctmgr -nP show user "$1" format=defaultaccount
}

# As a controller has them that was last written by Drover 0.1.0, and as the migration finds its members.
forget_notes() {
    as_root sh -c 'cd /var/lib/drover/members && rm -r defaults && truncate --size 0 accounts/* associations/*'
    sql "update member_groups set changed_at = '{0,0,0,0}';
         update members set earlier_default = 'sound', earlier_open = case access when 'active' then '{sound}'::text[] else '{}' end"
}

keeps_limits() {
    local before
    apply POST /groups '{"name": "vision", "gpu_cap": 4}'
    apply POST /groups '{"name": "speech"}'
    add_member ada '{"groups": ["vision", "speech"]}'
    manage add qos urgent
    manage add account own
    manage add user ada account=own
    manage modify account vision set GrpJobs=2 MaxWall=90 GrpTRES=gres/gpu=3,cpu=7 Fairshare=9 QOS+=urgent
    manage modify account members set GrpJobs=5
    manage modify user where name=ada account=speech set MaxSubmitJobs=0 GrpJobs=1
    manage modify user ada set DefaultAccount=own
    before=$(accounting vision,speech,own)
    add_member bob
    apply PATCH /members/ada '{"groups": ["vision", "speech"]}'
    change "$MEMBERS_CLUSTER" reconfigure
    assert_equal "$(accounting vision,speech,own)" "$before"
    assert_contains "$(accounting members)" 'members|||1||5|'
    assert_equal "$(default_account ada)" own
    answer_is /members/ada .state ready
}

@test "root's limits, QOS, associations and default accounts outlive other changes and Reconfigure" {
    on_both keeps_limits
}

shows_and_overrides() {
    local edit=/projects/default/clusters/$MEMBERS_CLUSTER/groups/vision/edit
    members_api GET /groups/vision
    assert_json '[.fair_share, .gpu_cap, .job_cap, .time_limit, (.set_by_hand | length)]' '[9,3,2,90,4]'
    manage modify account vision set GrpJobs=6
    wait_until 90 answer_is /groups/vision .job_cap 6
    browse "/projects/default/clusters/$MEMBERS_CLUSTER/users/groups"
    assert_contains "$body" '6<small>set by hand'

    # The form was opened while the job cap was 2. The GPU cap goes back to the 4 that Drover had all along.
    submit_form "$edit" {,shown_}{fair_share=9,job_cap=2,time_limit=90} shown_gpu_cap=3 gpu_cap=4
    assert_code 303
    wait_until 90 answer_is /groups/vision .state ready
    assert_contains "$(accounting vision)" 'vision|||9|cpu=7,gres/gpu=4|6|01:30:00|'
    apply PATCH /groups/vision '{"job_cap": null}'
    assert_contains "$(accounting vision)" 'vision|||9|cpu=7,gres/gpu=4||01:30:00|'
    answer_is /groups/vision .set_by_hand '["fair_share","time_limit"]'
}

@test "a group shows what Slurm has, and an admin's change writes that value alone" {
    sign_in
    on_both shows_and_overrides
}

puts_back() {
    local before
    apply POST /groups '{"name": "sound", "job_cap": 3}'
    add_member cem '{"groups": ["sound"]}'
    manage modify user where name=cem account=sound set MaxSubmitJobs=7
    manage add user cem account=sound partition=main MaxSubmitJobs=4
    before=$(accounting sound)
    apply POST /members/cem/disable '{"jobs": "finish"}'
    assert_contains "$(accounting sound)" 'sound|cem||1||||0|'
    apply POST /members/cem/enable
    assert_equal "$(accounting sound)" "$before"
    apply PATCH /members/cem '{"groups": []}'
    assert_contains "$(accounting sound)" 'sound|cem|main|1||||4|'
}

@test "enabling a member brings back root's MaxSubmitJobs, and root's association for a partition stays" {
    on_both puts_back
}

keeps_without_notes() {
    add_member dev '{"groups": ["sound"]}'
    add_member eli '{"groups": ["sound"]}'
    apply POST /members/eli/disable '{"jobs": "finish"}'
    manage modify account sound set GrpJobs=8 MaxWall=30
    manage modify user where name=dev account=sound set MaxSubmitJobs=0
    manage add user dev account=own
    manage modify user dev set DefaultAccount=own
    forget_notes
    apply POST /members/eli/enable
    as_member eli sbatch --wrap true
    forget_notes
    apply PATCH /groups/sound '{"gpu_cap": 1}'
    assert_contains "$(accounting sound)" 'sound|||1|gres/gpu=1|8|00:30:00|'
    assert_contains "$(accounting sound)" 'sound|dev||1||||0|'
    assert_equal "$(default_account dev)" own
}

@test "a controller that has no notes of what Drover wrote keeps root's limits too" {
    on_both keeps_without_notes
}

reservations() {
    as_root scontrol --oneliner show reservations | grep -oE '\b(ReservationName|Users|Groups|Accounts)=\S+' | xargs
}

spares_what_is_named() {
    local group before
    for group in parent booked allowed; do
        apply POST /groups "{\"name\": \"$group\"}"
    done
    add_member fay '{"groups": ["booked"]}'
    apply PATCH /members/bob '{"groups": ["allowed"]}'
    manage add account child parent=parent
    manage add user root account=child
    as_root scontrol create PartitionName=byhand Nodes=ALL AllowAccounts=allowed AllowGroups=allowed
    as_root scontrol create reservation ReservationName=team Accounts=booked StartTime=now+1day Duration=60 Nodes=worker-1
    as_root scontrol create reservation ReservationName=solo Users=fay StartTime=now+2days Duration=60 Nodes=worker-1
    before=$(reservations)
    start_job "$MEMBERS_CLUSTER" --account=child --time=30
    for group in parent booked allowed; do
        apply DELETE "/groups/$group"
    done
    apply POST /members/fay/remove '{"jobs": "finish"}'
    wait_until 60 answer_is /members 'any(.items[]; .login == "fay")' false
    refute on_node "$MEMBERS_CLUSTER" login id fay
    assert_equal "$(as_root getent group allowed | cut -d : -f 1,4)" allowed:
    assert_equal "$(as_root sacctmgr -nP show accounts allowed,booked,child,parent format=account | xargs)" 'allowed booked child parent'
    change "$MEMBERS_CLUSTER" restart-cluster
    assert_equal "$(reservations)" "$before"
    assert_undisturbed "$MEMBERS_CLUSTER" "$job"

    as_root scontrol delete ReservationName=solo
    as_root scontrol delete ReservationName=team
    apply PATCH /members/bob '{"sudo": false}'
    refute as_root id fay
}

@test "deleting a group or member spares the partition, reservations and account that name them" {
    on_both spares_what_is_named
}

@test "a member is not taken for idle while squeue is silent" {
    MEMBERS_CLUSTER=new
    add_member gus
    job=$(as_member gus 'sbatch --parsable --wrap "sleep 600"')
    wait_until 60 job_is new "$job" RUNNING
    as_root sh -c 'printf "#!/bin/sh\necho squeue: Socket timed out >&2\n" >/usr/local/bin/squeue; chmod +x /usr/local/bin/squeue'
    members_api POST /members/gus/remove '{"jobs": "finish"}'
    wait_for_operation "$(json .operation)" failed
    assert_contains "$(json .error)" 'does not answer'
    assert_undisturbed new "$job"
}

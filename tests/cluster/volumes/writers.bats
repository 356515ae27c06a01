#!/usr/bin/env bats
# A team puts data on local volumes without root. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../../support/all
load ../../support/members
load ../../support/network
load ../../support/folders

export MEMBERS_CLUSTER=lab

volumes_are_healthy() {
    api GET /volumes
    json --exit-status 'all(.items[]; .health.state == "healthy")' >/dev/null
}

setup_file() {
    start_console
    submit_cluster lab '{"plan": "local-cpu", "workers": 1}'
    api POST /volumes '{"name": "scratch", "site": "local", "kind": "pfs"}'
    api POST /volumes '{"name": "corpus", "site": "local", "kind": "dataset"}'
    wait_until 60 volumes_are_healthy
    wait_for_status lab Running
    sign_in
    on_node lab login sh -c 'mkdir /shared/earlier && echo kept >/shared/earlier/file'
    apply POST /groups '{"name": "vision"}'
    add_member one '{"groups": ["vision"]}'
    add_member two '{"groups": ["vision"]}'
    add_member other
}

teardown_file() { remove_console; }
teardown() { show_console_log; }

@test "members write to a new volume, also from a job, and cannot harm each other's files or root's" {
    as_member one 'mkdir /shared/data && cd /shared && srun sh -c "echo result >data/out"'
    assert_equal "$(as_member other cat /shared/data/out)" result
    for command in 'rm -r data' 'mv data mine' 'touch earlier/file' 'mv earlier mine' 'mv home mine' 'mkdir groups/x' 'mkdir containers/x'; do
        refute as_member other "cd /shared && $command"
    done
    assert_equal "$(folders_at /shared)" '/shared:members /shared/groups/vision:group'
}

@test "a group shares its folder, and nobody else gets in" {
    as_member one 'umask 022; cd /shared/groups/vision && mkdir runs && echo one >runs/log'
    as_member two 'cd /shared/groups/vision && echo two >>runs/log && touch runs/more'
    refute as_member other ls /shared/groups/vision
}

@test "an admin narrows the writers to a group and to root, and files keep their owners" {
    submit_form /projects/default/volumes/shared/access writers=group group=vision group_folders=yes
    assert_code 303
    wait_for_folders
    as_member two touch /shared/by-two
    refute as_member other touch /shared/by-other
    browse /projects/default/clusters/lab/volumes
    assert_contains "$(page_text)" '/shared The group vision'

    choose_writers shared '{"writers": "root"}'
    refute as_member two touch /shared/again
    as_member one 'touch /shared/data/more /shared/groups/vision/more ~/more'
    assert_equal "$(on_node lab login stat --format %U:%a /shared/earlier /shared/earlier/file | xargs)" 'root:755 root:644'
    for wrong in '{"writers": "owner"}' '{"writers": "group"}' '{"writers": "group", "group": "one"}'; do
        api PUT /volumes/shared/access "$wrong"
        assert_code 422
    done
}

@test "what root sets by hand stays and is shown, and a folder of a group's name is not taken over" {
    on_node lab login sh -c 'chmod 1777 /shared && mkdir -m 700 /shared/groups/speech'
    apply POST /groups '{"name": "speech"}'
    gid=$(on_node lab login getent group speech | cut -d : -f 3)
    assert_equal "$(folders_at /shared)" "/shared:members:by-hand /shared/groups/speech@$gid:group /shared/groups/vision:group"
    assert_equal "$(on_node lab login stat --format %G:%a /shared/groups/speech)" root:700
}

@test "a volume that is mounted later is writable once it is there" {
    change POST /volumes '{"name": "scratch", "mount_path": "/scratch"}'
    as_member two touch /scratch/file /scratch/groups/vision/file
}

@test "a volume stays mounted for a job that waits to work or to write there" {
    first=$(as_member two 'sbatch --parsable --hold --chdir=/scratch --wrap true')
    second=$(as_member two 'sbatch --parsable --hold --array=1-3 --output=/scratch/%a.out --wrap true')
    as_member two 'sbatch --hold --output=/scratch2/out --wrap true'
    change DELETE /volumes/scratch '' failed
    assert_contains "$(json .error)" "job $first of two"
    assert_contains "$(json .error)" "job ${second}_[1-3] of two"
    as_member two scancel "$first" "$second"
    change DELETE /volumes/scratch ''
}

@test "a member fills a dataset as its page says, and its other mount stays read-only" {
    change POST /volumes '{"name": "corpus", "mount_path": "/corpus"}'
    browse /projects/default/volumes/corpus/details
    [[ $body =~ href=\"([^\"]*writable=yes)\" ]] || fail "$(page_text)"
    browse "${BASH_REMATCH[1]//&amp;/\&}"
    submit_form /projects/default/clusters/lab/volumes/mount kind=dataset name=corpus "mount_path=$(input_value mount_path)" writable=yes
    wait_for_operation "$(sql "select max(id) from operations where kind = 'mount'")"

    mkdir -p "$BATS_TEST_TMPDIR/set/train" && echo sample >"$BATS_TEST_TMPDIR/set/train/0"
    browse /projects/default/volumes/corpus/details
    [[ $(page_text) =~ scp\ (-r\ -P\ [0-9]+)\ FOLDER/\*\ LOGIN(@[^ ]+) ]] || fail "$(page_text)"
    ssh_options one
    # shellcheck disable=SC2086 # its words
    scp "${ssh_options[@]}" ${BASH_REMATCH[1]} "$BATS_TEST_TMPDIR"/set/* "one${BASH_REMATCH[2]}"
    refute as_member one touch /corpus/train/1
    api GET /clusters/lab/clone
    assert_json '[.request.volumes[].mount_path]' '["/corpus","/shared"]'

    change DELETE '/volumes/corpus?mount_path=/fill/corpus' ''
    assert_equal "$(as_member other 'srun --chdir=/corpus sh -c "ls -A; cat train/0"' | xargs)" 'train sample'
}

@test "a volume that is older than the choice says so, and saving its dialog unchanged leaves root's mode" {
    sql "update volumes set writers = null, writer_gid = null where name = 'shared'"
    on_node lab login chmod 0777 /shared
    browse /projects/default/volumes/shared/details
    assert_contains "$(page_text)" 'Not chosen'
    browse /projects/default/volumes/shared/access
    assert_contains "$body" 'value="unchosen" checked'
    choose_writers shared '{"writers": "unchosen", "group_folders": true}'
    assert_equal "$(on_node lab login stat --format %a /shared)" 777
    assert_contains "$(folders_at /shared)" '/shared:members /shared/groups/'
    choose_writers shared '{"writers": "members"}'
    assert_equal "$(on_node lab login stat --format %a /shared)" 1777
}

@test "a new group with a deleted one's name has another gid on every node, and not its folder" {
    apply POST /groups '{"name": "again"}'
    browse /projects/default/clusters/lab/create-group
    assert_contains "$body" 'name="inherit_files"'
    # This keeps the old group on the controller.
    on_login lab scontrol create PartitionName=byhand AllowGroups=again
    apply DELETE /groups/again
    apply POST /groups '{"name": "again"}'
    members_api GET /groups/again
    gid=$(json .gid)
    for node in controller login worker-1; do
        assert_equal "$(on_node lab $node getent group again | cut -d : -f 3)" "$gid"
    done
    assert_contains "$(folders_at /shared)" "/shared/groups/again@$gid:group"
    apply DELETE /groups/again
    apply POST /groups '{"name": "again", "inherit_files": true}'
    answer_is /groups/again .gid "$gid"
}

@test "no home is made anywhere below somebody else's folder" {
    on_node lab login sh -c 'install -d -o other /shared/x && install -d -o 1600 /shared/z && mkdir /shared/x/y'
    for home in x/y/deep x/new/deeper z/y/far; do
        make_key "${home##*/}"
        members_api POST /members "$(member_json "${home##*/}" "{\"home\": \"/shared/$home\"}")"
        wait_for_operation "$(json .operation)" failed
        members_api GET "/members/${home##*/}"
        assert_contains "$(json .error)" "/shared/${home%%/*} belongs to"
    done
    assert_equal "$(on_node lab login find /shared/x /shared/z -mindepth 1)" /shared/x/y
}

@test "the answers match the OpenAPI file" {
    assert_answers_match_openapi
}

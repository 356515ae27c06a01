#!/usr/bin/env bats
# From a key to a Slurm job to Terminate, with curl alone: through the forms and through the API, on each release of Slurm.

load ../../support/all

OLDER=v1-slurm22.05-debian12
PAGES=/projects/default

setup_file() {
    start_console
    drover image build "$NEWER_IMAGE" "$NEWEST_IMAGE" "$OLDER"
}

teardown_file() {
    remove_console
}

teardown() {
    show_console_log
}

# The text of the last page's <code> element with this id.
code_on_page() {
    body=$(grep -oE "<code [^>]*id=\"$1\"[^>]*>[^<]*" <<<"$body") page_text | xargs
}

page_shows_status() {
    browse "$PAGES/clusters/$1/details"
    [[ $body =~ data-status=\"($2|Failed)\" ]]
}

wait_for_pill() {
    wait_until 300 page_shows_status "$@"
    assert_contains "$body" "data-status=\"$2\""
}

# use_cluster NAME SLURM_VERSION SSH_COMMAND...: what a researcher does first.
use_cluster() {
    local name=$1 ssh=(timeout 120 "${@:3}") job
    assert_contains "$("${ssh[@]}" sinfo --version)" " $2."

    run "${ssh[@]}" "srun -N2 --gres=gpu:2 sh -c 'echo \$(hostname) \$CUDA_VISIBLE_DEVICES'"
    assert_equal "$status $(cut -d ' ' -f 1 <<<"$output" | sort -u | wc -l)" '0 2'
    assert_equal "$(grep -cE '^\S+ [0-7],[0-7]$' <<<"$output")" 2

    job=$("${ssh[@]}" "srun --job-name writer sh -c 'echo from $name >/shared/$name.txt; echo \$SLURM_JOB_ID'")
    assert_equal "$("${ssh[@]}" "cat /shared/$name.txt")" "from $name"
    "${ssh[@]}" "until sacct -nXP -j $job -o JobName,State | grep -qx 'writer|COMPLETED'; do sleep 0.2; done"
    "${ssh[@]}" "sbatch --output /dev/null --wrap 'sleep 600'"
}

# through_the_forms NAME IMAGE SLURM_VERSION
through_the_forms() {
    local name=$1 cluster=$PAGES/clusters/$1 command pids
    local fields=("name=$name" "image=$2" plan=local-gpu8 workers=2 "ssh_keys=$name" volumes=shared
        mount_path.shared=/shared security_groups=ssh)
    sign_in
    make_key "$name"
    open_form "$PAGES/ssh-keys/new"
    post_form "$PAGES/ssh-keys" "name=$name" "public_key=$(<"$CONSOLE/$name.key.pub")"
    follow_redirect
    assert_contains "$(page_text)" "$(ssh-keygen -l -f "$CONSOLE/$name.key.pub" | cut -d ' ' -f 2)"

    # A double click, and the button once more after Back.
    open_form "$PAGES/create-cluster"
    post_form "$PAGES/create-cluster" "${fields[@]}" &
    post_form "$PAGES/create-cluster" "${fields[@]}"
    wait $!
    assert_code 303
    post_form "$PAGES/create-cluster" "${fields[@]}"
    assert_equal "$code $(header location)" "303 $cluster/details"
    assert_equal "$(sql "select count(*) from operations o join clusters c on c.id = cluster_id where name = '$name'")" 1
    wait_for_pill "$name" Running

    browse "$cluster/actions/connect"
    read -ra command <<<"$(code_on_page connect-ssh)"
    assert_equal "${command[0]}" ssh
    ssh_options "$name"
    use_cluster "$name" "$3" ssh "${ssh_options[@]}" "${command[@]:1}"

    mapfile -t pids < <(node_pids "$name" | with_start_times)
    submit_form "$cluster/actions/terminate"
    assert_code 303
    wait_for_pill "$name" Terminated
    assert_all_gone "${pids[@]}"

    submit_form "$cluster/actions/delete" acknowledge=yes
    assert_code 303
    wait_for_operation "$(sql 'select max(id) from operations')"
    browse "$cluster/details"
    assert_code 404
}

# through_the_api NAME IMAGE SLURM_VERSION
through_the_api() {
    local name=$1 pids
    submit_cluster "$name" "{\"image\": \"$2\"}"
    wait_for_operation "$operation"
    assert_json '[.steps[].state] - ["skipped"] | unique' '["succeeded"]'
    assert_equal "$(cluster_status "$name")" Running

    api GET "/clusters/$name"
    ssh_options laptop
    use_cluster "$name" "$3" ssh "${ssh_options[@]}" -p "$(json .ssh.port)" "root@$(json .ssh.host)"

    mapfile -t pids < <(node_pids "$name" | with_start_times)
    api POST "/clusters/$name/actions/terminate"
    assert_code 202
    wait_for_operation "$(json .operation)"
    assert_equal "$(cluster_status "$name")" Terminated
    assert_all_gone "${pids[@]}"
}

@test "through the forms, on the newer Slurm" {
    through_the_forms forms-newer "$NEWER_IMAGE" "$(release_of "$NEWER_IMAGE")"
}

@test "through the forms, on Slurm 22.05" {
    through_the_forms forms-older "$OLDER" 22.05
}

@test "through the API, on the newest Slurm, with a name of 50 characters" {
    through_the_api api-newer-with-a-name-as-long-as-a-name-may-be-123 "$NEWEST_IMAGE" "$(release_of "$NEWEST_IMAGE")"
}

@test "through the API, on Slurm 22.05" {
    through_the_api api-older "$OLDER" 22.05
}

@test "the files of all those clusters are on the volume for the next, which only its own keys open" {
    create_cluster successor '{"workers": 1, "plan": "local-cpu"}'
    assert_equal "$(on_login successor 'cat /shared/*.txt')" "$(sql "select 'from ' || name from clusters
        where name <> 'successor' order by name")"
    SSH_KEY=forms-newer refute on_login successor true

    api DELETE /clusters/successor
    assert_code 202
    wait_for_operation "$(json .operation)"
    api GET /clusters
    assert_json '[.items[].status] | unique' '["Terminated"]'
}

@test "the answers match the OpenAPI file" {
    assert_answers_match_openapi
}

# shellcheck disable=SC2154 # variables of the other support files
# The cluster "lab" that faults are tried on, and all that must hold afterwards. In a lab its nodes are test machines.

# inside NODE COMMAND...: without SSH. In a lab the controller is the login node too.
inside() {
    if [[ ${LAB:-} ]]; then
        on_machine "$(machine_of lab "${1/login/controller}")" "${@:2}"
    else
        on_node lab "$@"
    fi
}

# start_pool WORKER...: the machines "head" and WORKER..., free, and the volume "srv".
start_pool() {
    local name
    start_lab
    boot_machines head "$@"
    start_first_host
    add_site
    register_machine head service
    for name; do
        register_machine "$name" lab-cpu
    done
    for name in head "$@"; do
        wait_for_machine "$name" free
    done
    add_volume srv '{"source": "/srv"}'
}

# submit_subject [JSON]: with a prolog, so that the steps for scripts have work.
submit_subject() {
    local wanted
    wanted=$(jq -nc --argjson more "${1:-null}" '{workers: 1, slurm: {worker_prolog: "#!/bin/sh\ntrue\n"}} + $more')
    if [[ ${LAB:-} ]]; then
        submit_cluster lab "$(lab_cluster "$wanted")"
    else
        submit_cluster lab "$(jq -c '{plan: "local-cpu"} + .' <<<"$wanted")"
    fi
}

ask_member() {
    make_key "$1"
    ask POST /members "$(jq -nc --arg login "$1" --rawfile key "$CONSOLE/$1.key.pub" '{$login, public_keys: [$key]}')"
}

# Gives the cluster what it has to lose: a member, files, and a job on worker-1.
put_to_use() {
    ask_member ada
    finish "$operation"
    inside login sh -c 'mkdir -p /shared/data/deep && cd /shared/data && head -c 100000 /dev/urandom | tee a .b deep/c >/dev/null'
    volume_digest >"$CONSOLE/digest"
    start_long_job
}

create_subject() {
    submit_subject "$@"
    wait_for_status lab Running
    put_to_use
}

start_long_job() {
    inside worker-1 rm -f /run/may-end
    inside login sbatch --parsable --requeue --nodelist=worker-1 --chdir=/ --output=/dev/null \
        --wrap 'until [ -e /run/may-end ]; do sleep 1; done' >"$CONSOLE/job"
    wait_until 60 long_job_runs
}

long_job_runs() {
    [[ $(inside login squeue --noheader --jobs="$(<"$CONSOLE/job")" --Format=State,RestartCnt | xargs) == 'RUNNING 0' ]]
}

end_long_job() {
    long_job_runs || fail 'the job was disturbed'
    inside worker-1 touch /run/may-end
}

long_job_ran_once() {
    [[ $(inside login sacct --noheader --allocations --duplicates --format=State --jobs="$(<"$CONSOLE/job")" | xargs) == COMPLETED ]]
}

# Read where the files are kept, so that it works without the cluster too.
volume_digest() {
    local folder
    if [[ ${LAB:-} ]]; then
        folder=$(machine_root head)/srv
    else
        folder=$DROVER_HOME/local/volumes/$(sql "select id from volumes where name = 'shared'")
    fi
    (cd "$folder/data" && sha256sum a .b deep/c)
}

# nodes_where CONDITION: names of those that have not been given back.
nodes_where() {
    sql "select name from nodes where released_at is null and $1" | sort | xargs
}

assert_no_machine_leaked() {
    local wanted
    wanted=$(nodes_where true)
    if [[ ${LAB:-} ]]; then
        assert_equal "$(sql 'select n.name from machines m join nodes n on n.id = m.node_id' | sort | xargs)" "$wanted"
        assert_equal "$(sql 'select name, held_reason from machines where held_reason is not null')" ''
    else
        assert_equal "$(drover local list | awk 'NR > 1 { print $2 }' | sort | xargs)" "$wanted"
        assert_equal "$(find "$DROVER_HOME"/local/clusters/*/nodes -mindepth 1 -maxdepth 1 -printf '%f\n' | sort | xargs)" "$wanted"
    fi
    assert_equal "$(sql "select name from nodes n where removal = 'leaving'
                         and exists (select from clusters where id = n.cluster_id and status = 'running')")" ''
}

assert_no_address_leaked() {
    assert_equal "$(sql "select address, state from addresses a left join clusters c on c.id = a.cluster_id
                         where not reserved and (state <> 'attached' or c.status <> 'running')")" ''
}

# Meters never overlap, each new one has a cause, and the one that runs has the cluster's size.
assert_charged_once() {
    assert_equal "$(sql "
        select 'meter ' || id || ' repeats the one before' from (
            select *, lag(ends_at) over turn as last_end, lag((kind, nodes)) over turn as last, row_number() over turn
            from meters where confirmed window turn as (partition by cluster_id order by id)) m
        where row_number > 1 and (last_end is null or last_end > starts_at or last = (kind, nodes));
        select name || ' has ' || workers || ' workers and is billed for ' || billed from clusters c,
            lateral (select coalesce(sum(nodes), 0) as billed from meters where cluster_id = c.id and confirmed
                and starts_at <= now() and coalesce(ends_at, 'infinity') > now()) running
        where billed <> case when status = 'running' then workers else 0 end;
        select 'charges ' || a.id || ' and ' || b.id || ' overlap' from ledger a join ledger b
            on a.meter_id = b.meter_id and a.id < b.id and a.starts_at < b.ends_at and b.starts_at < a.ends_at")" ''
}

has_no_leftovers() {
    [[ ! $(inside "$1" sh -c "$(<"$checkout/tests/faults/support/leftovers.sh")" | tee "$CONSOLE/leftovers") ]]
}

workers_are_open() {
    [[ $(inside login sinfo --noheader --Node --partition=main --format='%N %E %t' | sed -E 's/ none (idle|mix|alloc)$//' |
        tee "$CONSOLE/workers" | xargs) == "$(nodes_where is_worker)" ]]
}

assert_at_rest() {
    wait_until 120 sql_holds "not exists (select from operations where finished_at is null)"
    wait_until 60 runner_is_idle
    assert_no_machine_leaked
    assert_no_address_leaked
    assert_charged_once
    [[ ! -e $CONSOLE/digest ]] || assert_equal "$(volume_digest)" "$(<"$CONSOLE/digest")"
}

# assert_sound [WORKERS]
assert_sound() {
    local node
    assert_at_rest
    api GET /clusters/lab
    assert_json '"\(.status) \(.workers)"' "Running ${1:-1}"
    wait_until 60 workers_are_open || fail "$(<"$CONSOLE/workers")"
    assert_lacks "$(on_login lab 'scontrol show reservations')" ReservationName
    [[ ! -e $CONSOLE/job ]] || long_job_runs || fail "$(inside login scontrol show job)"
    for node in $(nodes_where true); do
        wait_until 30 has_no_leftovers "$node" || fail "left on $node: $(<"$CONSOLE/leftovers")"
    done
}

assert_runs_a_job() {
    inside login srun --immediate=60 --chdir=/shared --nodelist="$1" true
}

has_no_connection() {
    ! pgrep --full "^ssh: $(console_setting runtime)/"
}

# assert_gone [PID:START...]
assert_gone() {
    local name
    rm -f "$CONSOLE/job"
    assert_at_rest
    assert_equal "$(nodes_where true)" ''
    if [[ ${LAB:-} ]]; then
        for name in $(sql 'select name from machines'); do
            assert_released "$name"
        done
    else
        assert_all_gone "$@"
        wait_until 60 has_no_connection
    fi
}

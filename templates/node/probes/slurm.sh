# shellcheck shell=bash
# Asks Slurm, on the controller, and sends only what has changed since the last answer.
#
#   controller all|changes             nodes, partitions, reservations and the queue
#   accounting all|changes FROM [RUNS] limits, the runs that ended since FROM (seconds since 1970), and those of RUNS
#                                      (ID@START,...) that have ended
#   more                               the next piece of a long answer
#
# An answer is lines of tab-separated fields, in which \\, \t and \n stand for those characters. The first field says
# what the line is: see webapp/slurm/report.c. The order of a job's fields is that of webapp/slurm/job.c.

QUEUE_FIELDS=(JobArrayID JobID State UserName UserID Account Partition QOS Reason exit_code tres-alloc NumNodes NodeList
    TimeLimit SubmitTime StartTime EndTime Name Comment WorkDir Command STDOUT BatchFlag Dependency tres-per-node
    tres-per-job tres-per-task NumTasks Reservation ReqNodes Feature RestartCnt STDERR BatchHost Requeue PreemptTime
    OverSubscribe TimeUsed)
RUN_FIELDS=(JobID JobIDRaw State User UID Account Partition QOS Reason ExitCode AllocTRES NNodes NodeList Timelimit Submit
    Start End JobName Comment WorkDir SubmitLine ElapsedRaw)
QOS_LIMITS=GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall,MaxTRESPU
QOS_LIMITS+=,MaxJobsPU,MaxTRESPA,MaxJobsPA,MinTRES,GrpSubmit,MaxSubmitPU,MaxSubmitPA,Priority,Preempt,Flags,UsageFactor
ACCOUNT_LIMITS=ParentName,GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall
ACCOUNT_LIMITS+=,MaxJobs,Fairshare,GrpSubmit,MaxSubmitJobs,Priority,QOS,DefaultQOS
FAILURES='timed out|DBD_[A-Z_]+ failure|Problem (talking|with query)|Unable to contact|Connection refused'

# Slurm prints names and comments raw, so fields are parted by a secret. It travels only in the environment, which
# other users cannot read. sacct takes a delimiter only on its command line, so there the secret rides on the times.
begin() {
    work=$(mktemp -d /run/drover-watch.XXXXXX) || return
    trap 'rm -rf --one-file-system "$work"' EXIT
    trap exit HUP PIPE TERM
    cd "$work" || return
    set -o pipefail
    shopt -s nullglob
    read -r SECRET </proc/sys/kernel/random/uuid
    export SECRET=x${SECRET:0:8}${SECRET: -10} SLURM_BITSTR_LEN=0
    touch gpus
}

# ask SECONDS COMMAND...: its complaint is kept apart from its output. Slurm's commands can fail and still exit with 0,
# so silence is no answer, and nor is what comes with a failure on stderr. Other complaints are about slurm.conf.
ask() {
    timeout --kill-after=2 "$@" 2>complaint | grep --text ''
    case ${PIPESTATUS[*]} in
    '0 0') ! grep -qE "$FAILURES" complaint && return ;;
    124*) echo "$2 gave no answer in $1 s" >>complaint ;;
    esac
    [[ -s complaint ]] || echo "$2 gave no answer" >complaint
    return 1
}

# ask_rows SECONDS COMMAND...: for a table, whose heading is the answer where there is no row.
ask_rows() {
    ask "$@" | tail -n +2
}

complain() {
    tail -n 1 complaint | tail -c 300
    return 1
}

# From fields parted by |0SECRET|, with any digits for the 0, and rows that end in SECRET and a line break.
to_lines() {
    awk 'BEGIN { secret = ENVIRON["SECRET"]; RS = secret "\n"; FS = "\001"; parting = "[|][0-9]+" secret "[|]" }
        {
            gsub(/\\/, "&&"); gsub(/\t/, "\\t"); gsub(/\n/, "\\n")
            gsub(parting, "\t"); gsub(secret, "")
            if (length($0) <= 8192) {
                for (end = length($0); end > 0 && substr($0, end, 1) != "\t"; end--) continue
                print "job\t" substr($0, 1, end - 1)
                next
            }
            count = split($0, field, "\t")
            line = "job"
            for (i = 1; i < count; i++) line = line "\t" substr(field[i], 1, 8192)
            print line
        }'
}

# if_changed NAME: passes on its input, under a line with that name, unless it is what was sent last.
if_changed() {
    { echo "$1" && cat; } >"$1.new" || return
    cmp -s "$1.new" "$1.sent" || cat "$1.new"
}

read_partitions() {
    ask 8 scontrol --all --oneliner show partitions | sed -n 's/^PartitionName=/partition\t&/p' | if_changed partitions
}

read_reservations() {
    SLURM_TIME_FORMAT=%s ask 8 scontrol --oneliner show reservations |
        sed -n 's/\\/&&/g; s/\t/ /g; s/^ReservationName=/reservation\t&/p' | if_changed reservations
}

read_nodes() {
    SLURM_TIME_FORMAT=%s ask 8 scontrol --all --details show nodes | awk '
        function flush() { if (settings) print "node\t" settings "\t" reason; settings = reason = "" }
        /^NodeName=/ { flush() }
        /^   Reason=/ { reason = substr($0, 11); gsub(/\\/, "&&", reason); gsub(/\t/, " ", reason); next }
        /^(NodeName|   (CPUAlloc|AvailableFeatures|Gres|GresUsed|RealMemory|State|Partitions|BootTime))=/ {
            for (i = 1; i <= NF; i++) if ($i !~ /^(CPULoad|FreeMem)=/) settings = settings " " $i
        }
        END { flush() }' | if_changed nodes
}

# Only scontrol tells which GPUs a job holds. Its answer is read from a line that has the secret, which follows the
# job's name, up to the first of the other texts that users choose.
read_gpus_of() {
    SLURM_TIME_FORMAT=%s$SECRET ask 5 scontrol --details show job "$1" | awk -v run="$2" '
        /^   SubmitTime=/ && index($0, ENVIRON["SECRET"]) { begun = 1 }
        begun && /^   MinCPUsNode=/ { ended = 1 }
        begun && !ended && /^     Nodes=.*IDX/ { held = held " " $1 " " $NF }
        END { if (ended) print run "\t" held }'
}

# Each run is asked about once, and again when it has lost nodes. Only so many are asked about at a time.
add_gpus() {
    local id run deadline=$((SECONDS + 2))
    while read -r id run && ((SECONDS < deadline)); do
        read_gpus_of "$id" "$run" >>gpus
    done < <(awk -F '\t' 'FILENAME == "gpus" { known[$1]; next } { run = $3 "." $17 "." $13 }
        $4 == "RUNNING" && $12 ~ /gres.gpu/ && !(run in known) { print ($2 ~ /_/ ? $2 : $3), run }' gpus queue)
    awk -F '\t' 'FILENAME == "gpus" { held[$1] = $2; next } { run = $3 "." $17 "." $13 }
        run in held { print $0 "\t" held[run]; print run "\t" held[run] >"gpus.kept"; next }
        { print }' gpus queue
    touch gpus.kept && mv gpus.kept gpus
}

# split_run_times NOW: makes two fields of the last, the time that a job has run and the time that it was suspended. Only
# the one that stands still is filled in, or every running job would be sent every time.
split_run_times() {
    awk -F '\t' -v OFS='\t' -v now="$1" '{
        count = split("0:0:" $NF, part, /[-:]/)
        ran = ((part[count - 3] * 24 + part[count - 2]) * 60 + part[count - 1]) * 60 + part[count]
        if ($NF !~ /:/) $NF = "\t"
        else if ($4 !~ /^(RUNNING|CONFIGURING|SIGNALING|STOPPED|RESIZING)$/) $NF = ran "\t"
        else $NF = "\t" (now > $17 + ran ? now - $17 - ran : "")
        print
    }'
}

# Sets `release`, such as 2511. An update may change that at any time.
read_release() {
    release=0
    [[ ! $(squeue --version 2>/dev/null) =~ \ ([0-9]+)\.([0-9]+) ]] || release=$((BASH_REMATCH[1] * 100 + 10#${BASH_REMATCH[2]}))
}

# in_common_form FIELD...: the fields that were asked for. Takes those that only newer releases have off the end of each
# line, and puts what they say where the older ones say it.
in_common_form() {
    [[ " $* " == *' SLUID '* ]] || { cat && return; }
    awk -F '\t' -v OFS='\t' -v names="$*" '
        # From 25.11 the name of a file may have the count of restarts and the id of the run. A backslash turns that off.
        function filled(rest,    done, symbol, width) {
            if (rest !~ /%[0-9]*[rS]/ || index(rest, "\\\\")) return rest
            while (match(rest, /%[0-9]*./)) {
                symbol = substr(rest, RSTART, RLENGTH); width = substr(symbol, 2) + 0
                if (symbol ~ /r$/) symbol = sprintf("%0" (width > 10 ? 10 : width) "d", $at["restartcnt"])
                else if (symbol ~ /S$/) symbol = $at["sluid"]
                done = done substr(rest, 1, RSTART - 1) symbol; rest = substr(rest, RSTART + RLENGTH)
            }
            return done rest
        }
        BEGIN {
            for (i = split(tolower(names), name, " "); i; i--) at[name[i]] = i + 1
            if ("restarts" in at) at["restartcnt"] = at["restarts"]
            last = at["sluid"] - 1
        }
        {
            $at["stdout"] = filled($at["stdout"]); $at["stderr"] = filled($at["stderr"])
            # From 26.05 OverSubscribe is NO for nearly every job, and no longer for those alone that want whole nodes.
            if ("exclusive" in at) $at["oversubscribe"] = $at["exclusive"] ~ /^(NODE|TOPO)$/ ? "NO" : "OK"
            NF = last
            print
        }'
}

list_queue() {
    local format now=$EPOCHSECONDS fields=("${QUEUE_FIELDS[@]}")
    ((release < 2511)) || fields+=(SLUID)
    ((release < 2605)) || fields+=(Exclusive)
    printf -v format "%s:0|0$SECRET|," "${fields[@]}"
    SQUEUE_FORMAT2=${format}BatchFlag:0$SECRET SLURM_TIME_FORMAT=%s \
        ask_rows 25 squeue --all --array --states=all --sort=i "$@" | to_lines | in_common_form "${fields[@]}" |
        split_run_times "$now"
}

# Where six or more of an array's tasks wait at even steps, as in 1-21:2, squeue leaves out the last unless it is asked
# for by its id. This gives the ids that may be missing.
omitted_tasks() {
    awk -F '\t' 'split($2, id, "_") == 2 {
            listed[$2]
            if ($3 != id[1]) next
            if (++count[$3] == 2) step[$3] = id[2] - last[$3]
            if (count[$3] > 2 && step[$3] != id[2] - last[$3]) step[$3] = 0
            last[$3] = id[2]
        }
        END {
            for (array in step) {
                task = array "_" (last[array] + step[array])
                if (count[array] >= 5 && step[array] > 1 && !(task in listed) && ++found <= 5000) printf "%s,", task
            }
        }' queue
}

read_queue() {
    local omitted
    list_queue >queue && omitted=$(omitted_tasks) || return
    # One id is given twice, since squeue fails on a lone id that the controller has just forgotten.
    [[ ! $omitted ]] || list_queue --jobs="$omitted${omitted%%,*}" >>queue || return
    add_gpus | sort >jobs.new && touch jobs.sent || return
    cmp -s jobs.new jobs.sent && return
    comm -13 jobs.sent jobs.new &&
        comm -23 <(cut -f 2 jobs.sent) <(cut -f 2 jobs.new) | sed 's/^/gone\t/'
}

read_controller() {
    read_partitions >first && read_reservations >>first && read_nodes >>first && read_queue >rest
}

# list_limits KIND ENTITY HOLDER_COLUMNS LIMITS: one line for each limit that is set. Every user has a weight and a QOS,
# so the usual ones are left out. A holder has three columns, of which a QOS needs one.
list_limits() {
    ask_rows 8 sacctmgr --parsable2 show "$2" "format=$3,$4" | awk -F '|' -v OFS='\t' -v kind="$1" -v names="$4" '
        BEGIN { count = split(names, name, ",") }
        kind == "qos" { $2 = $3 = "" }
        {
            for (i = 1; i <= count; i++) {
                value = $(i + 3)
                if (value != "" && !($2 != "" && (name[i] "=" value) ~ /^(Fairshare=1|QOS=normal)$/))
                    print "limit", kind, $1, $2, name[i], value, $3
            }
        }'
}

read_limits() {
    { list_limits qos qos Name,ID,GraceTime "$QOS_LIMITS" && list_limits account associations Account,User,Partition "$ACCOUNT_LIMITS"; } |
        if_changed limits
}

# The controller holds records back while accounting is away, and they arrive later with their old times.
accounting_is_complete() {
    timeout 3 sdiag 2>/dev/null | awk '/^DBD Agent queue size: +0$/ { empty = 1 } END { exit !empty }'
}

# ask_runs FROM TO [OPTION]: with the caller's `format` and `fields`.
ask_runs() {
    SLURM_TIME_FORMAT=%s$SECRET ask_rows 35 sacct --allusers --allocations --duplicates --parsable2 --format="$format" \
        --state=BF,CA,CD,DL,F,NF,OOM,PR,RQ,RS,TO --starttime="$(printf '%(%FT%T)T' "$1")" \
        --endtime="$(printf '%(%FT%T)T' "$2")" "${@:3}" | to_lines | in_common_form "${fields[@]}"
}

# Not the earlier runs under those ids, which the console may have summed up and dropped.
ask_named_runs() {
    [[ $1 ]] || return 0
    # shellcheck disable=SC2001 # a pattern of the shell's would reach past the comma
    ask_runs 86400 $((EPOCHSECONDS + 1)) --jobs="$(sed 's/@[0-9]*//g' <<<"$1")" | awk -F '\t' -v runs="$1" '
        BEGIN { for (n = split(runs, words, /[@,]/); n > 0; n -= 2) started[words[n - 1]] = words[n] }
        $2 in started && $17 + 0 >= started[$2] + 0'
}

# It reads a day at most. "until" says up to when nothing more can arrive, and "behind" that there is more to read.
read_runs() {
    local from=$1 to=$(($1 + 86400)) now=$EPOCHSECONDS format complete='' fields=("${RUN_FIELDS[@]}")
    [[ $(sacct --helpformat 2>/dev/null) != *StdOut* ]] || fields+=(StdOut StdErr)
    ((release < 2511)) || fields+=(SLUID Restarts)
    ((from < now - 60)) || from=$((now - 60))
    ((to < now)) || to=$((now + 1))
    accounting_is_complete && complete=yes
    printf -v format '%s,Submit%%40,' "${fields[@]}"
    format=${format/,Submit,/,Submit%40,}
    format=${format/,Start,/,Start%40,}
    format=${format/,End,/,End%40,}Submit%40
    { ask_runs "$from" "$to" && ask_named_runs "${2:-}"; } | sort -u >jobs.new || return
    touch jobs.sent && comm -13 jobs.sent jobs.new || return
    if [[ $complete ]]; then
        printf 'until\t%s\n' $((to - 60))
        ((to > now)) || echo behind
    fi
}

read_accounting() {
    read_limits >first && read_runs "$@" >rest
}

send_piece() {
    local pieces=(piece.*)
    ((${#pieces[@]})) || return 0
    cat "${pieces[0]}" && rm "${pieces[0]}" || return
    ((${#pieces[@]} == 1)) || echo more
}

answer() {
    local file
    [[ -v work ]] || begin || return
    if [[ $1 != more ]]; then
        rm -f piece.* ./*.new
        [[ $2 == changes ]] || rm -f ./*.sent
        read_release
        "read_$1" "${@:3}" || complain || return
        [[ ! -s rest ]] || split --line-bytes=256K --suffix-length=4 rest piece. || return
        for file in *.new; do
            mv "$file" "${file%.new}.sent"
        done
        cat first
    fi
    send_piece
}

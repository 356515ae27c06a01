# Squares a restored queue with what has happened since it was saved, at the time `saved`.
#
# The first file is the evidence:
#   answered WORKER
#   step JOB STEP running|ended WORKER     it is on the worker now
#   launch JOB UID TIME WORKER             the worker started this batch job
#   job NAME RAW_ID STATE SUBMITTED        from the console's snapshots, or from accounting
#   record RAW_ID STATE SUBMITTED          from accounting, about all the waiting tasks of an array
#   open WORKER                            Slurm could give it jobs when the queue was saved
#   placed JOB WORKER                      the restored queue has the job there
#   cron JOB                               it is a scrontab entry
# The second is the queue, in the order of ids: NAME RAW_ID STATE SUBMITTED UID PRIORITY IS_BATCH BATCH_HOST RESTARTS
#
# It prints a verdict a line:
#   hold NAME WHY | cancel NAME WHY        a waiting job
#   withdraw NAME WHY | cancel NAME WHY    one that was running, and whose worker no longer has it
#   reschedule NAME WHY                    the same for a scrontab entry, which goes on at its next time
#   pin NAME                               one that was running on a silent worker, and must not be requeued
#   await NAME                             it has ended, and its worker is waiting to say how
#   stray JOB WORKER                       it runs there, and the queue does not know
#   lost NAME                              it was submitted after the queue was saved

BEGIN {
    # Clocks differ. A job that has never run, and was started at any time, was started after the queue was saved.
    EARLY = saved - 300
    # A controller that worked this long unseen may have had any job cancelled.
    UNSEEN = 600
}

function note(name, state, submitted) {
    if (name in known && submitted < known_submit[name]) return
    if (name in known && submitted == known_submit[name] && state ~ /^(PENDING|RUNNING)$/ && known[name] != "PENDING") return
    known[name] = state
    known_submit[name] = submitted
}

# 812_[1-9:2,20]
function note_tasks(name, state, submitted,    parts, count, i, range, task) {
    count = split(name, parts, /_\[|,|(%[0-9]+)?\]/)
    for (i = 2; i < count; i++) {
        split(parts[i], range, /[-:]/)
        for (task = range[1] + 0; task <= (2 in range ? range[2] : range[1]) + 0 && task <= 4000000; task += (range[3] > 0 ? range[3] : 1))
            note(parts[1] "_" task, state, submitted)
    }
}

function verdict(what, name, why) {
    sub(/\+.*/, "", name)
    # Slurm refuses to hold a scrontab entry, or to release one that was requeued and held.
    if (name in cron && (what == "hold" || what == "pin")) return
    if (name in cron && what == "withdraw") what = "reschedule"
    if (!(name in judged)) print what, name, why
    judged[name]
}

# Evidence from before a requeue is about an earlier run.
function known_state(name, raw, submitted) {
    if (name in known && known_submit[name] >= submitted && known[name] != "PENDING") return known[name]
    return raw in recorded && recorded_submit[raw] >= submitted ? recorded[raw] : ""
}

function judge_waiting(i, since,    state) {
    state = known_state(names[i], raws[i], submits[i])
    if (state == "CANCELLED") verdict("cancel", names[i], "cancelled")
    else if (raws[i] in present && states[i] == "PENDING") verdict("hold", names[i], "running")
    else if (state != "" && state != "PENDING" || launched[raws[i]] >= since) verdict("hold", names[i], "started")
    else return 0
    return 1
}

function judge_running(i) {
    if (!batches[i] || names[i] ~ /\+[1-9]/) return
    if ((raws[i], hosts[i]) in scripts) {
        if (scripts[raws[i], hosts[i]] == "ended") print "await", raws[i]
    } else if (!(hosts[i] in answered)) verdict("pin", names[i], "silent")
    else if (known_state(names[i], raws[i], submits[i]) == "CANCELLED") verdict("cancel", names[i], "cancelled")
    else verdict("withdraw", names[i], raws[i] in present ? "running" : "gone")
}

# A task gets an id of its own as it starts, and the workers know only that. Slurm starts an array's tasks in order, so
# each id that nobody can put a name to may be the next task of any array of its user.
function judge_unnamed(i,    array) {
    array = names[i]
    if (sub(/_.*/, "", array) && ++suspected[array] <= unnamed[uids[i]]) verdict("hold", names[i], "task")
}

FILENAME == ARGV[1] {
    if ($1 == "answered") answered[$2]
    else if ($1 == "open") open[$2]
    else if ($1 == "cron") cron[$2]
    else if ($1 == "placed") placed[$2, $3]
    else if ($1 == "record") { recorded[$2] = $3; recorded_submit[$2] = $4 + 0 }
    else if ($1 == "step" && NF == 5) {
        steps[$2, $5]
        present[$2]
        if ($3 == "batch") scripts[$2, $5] = $4
    } else if ($1 == "launch" && NF == 5) {
        if ($4 + 0 > launched[$2]) launched[$2] = $4 + 0
        if ($4 + 0 > last_launch) last_launch = $4 + 0
        launcher[$2] = $3
    } else if ($1 == "job" && $2 ~ /\[/) note_tasks($2, $4, $5 + 0)
    else if ($1 == "job") { note($2, $4, $5 + 0); named[$3] = $2 }
    next
}

NF >= 9 {
    n++
    names[n] = $1; raws[n] = $2; states[n] = $3; submits[n] = $4 + 0; uids[n] = $5
    is_held[n] = $6 == 0; batches[n] = $7 + 0; hosts[n] = $8; restarts[n] = $9 + 0
    queued[$1]
    if ($2 + 0 > highest) highest = $2 + 0
}

END {
    for (job in launcher) if (job + 0 > highest && !(job in named) && launched[job] >= EARLY) unnamed[launcher[job]]++
    for (worker in open) if (!(worker in answered)) doubt = "silent"
    if (last_launch > seen + UNSEEN) doubt = "unseen"
    for (i = 1; i <= n; i++) {
        if (states[i] == "PENDING") {
            if (judge_waiting(i, restarts[i] ? submits[i] : EARLY) || is_held[i]) continue
            if (doubt) verdict("hold", index(names[i], "_") ? substr(names[i], 1, index(names[i], "_") - 1) : names[i], doubt)
            else judge_unnamed(i)
        } else if (states[i] == "COMPLETING") {
            # It may have been on its way back into the queue.
            if (restarts[i] && launched[raws[i]] > saved) verdict("hold", names[i], "started")
        } else if (states[i] ~ /^(RUNNING|SUSPENDED|CONFIGURING|STOPPED|SIGNALING|RESIZING)$/) judge_running(i)
    }
    for (step in steps) {
        split(step, pair, SUBSEP)
        if (!(step in placed)) print "stray", pair[1], pair[2]
    }
    if (!saved) exit
    for (name in known) if (!(name in queued) && known_submit[name] >= saved - 1) print "lost", name
    for (job in launcher) if (job + 0 > highest && !(job in named) && launched[job] >= saved) print "lost", job
}

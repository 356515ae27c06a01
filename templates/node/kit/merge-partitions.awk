# Prints a slurm.conf line for every partition: what Slurm has now, with the settings that Drover has changed since it
# last applied its own. The files are `scontrol show config`, the nodes' records, Drover's lines as last applied, as
# tried since and as wanted, and the partitions' records. A setting is kept as TABLE[PARTITION, KEY], KEY in lower case.
# A function gets an entry with "" appended, since gawk 5.3 can die of one that does not exist.

function store(table, name, key, value) {
    if (key == "priority") {
        store(table, name, "prioritytier", value)
        store(table, name, "priorityjobfactor", value)
        return
    }
    if (key == "shared") key = "oversubscribe"
    table[name, key] = value
    keys[key]
}

# Slurm 26.05 prints one key in place of three. It still reads those, and a worker that is yet to be updated reads no other.
function respell_exclusive(table, name,    value) {
    value = toupper(table[name, "exclusive"])
    delete table[name, "exclusive"]
    if (value == "NODE") store(table, name, "oversubscribe", "EXCLUSIVE")
    if (value == "USER") store(table, name, "exclusiveuser", "YES")
    if (value != "TOPO") return
    store(table, name, "exclusivetopo", "YES")
    delete table[name, "oversubscribe"]
}

function read_line(table,    name, i, at) {
    name = substr($1, length("PartitionName=") + 1)
    for (i = 2; i <= NF; i++) {
        at = index($i, "=")
        if (at) store(table, name, tolower(substr($i, 1, at - 1)), substr($i, at + 1))
    }
    respell_exclusive(table, name)
    return name
}

# What scontrol prints for a setting that is not set, or that follows the cluster's.
function is_unset(key, value) {
    if (key ~ /^(total|tres$|nodesets$|jobdefaults$)/ || value ~ /^(\(null\)|N\/A|NONE|GLOBAL)$/) return 1
    if (key ~ /^(preemptmode|disablerootjobs)$/) return toupper(value) == toupper(cluster[key])
    return key ~ /^(max|defmem)/ && value == "UNLIMITED" || key ~ /^allo/ && value == "ALL"
}

function read_record(    name, count, i, pair, defaults) {
    name = read_line(live)
    if (live[name, "nodesets"] ~ /(^|,)ALL(,|$)/) live[name, "nodes"] = "ALL"
    count = split(live[name, "jobdefaults"], defaults, ",")
    for (i = 1; i <= count; i++)
        if (split(defaults[i], pair, "=") == 2) store(live, name, tolower(pair[1]), pair[2])
    return name
}

function known_workers(sets,    count, i, set, names) {
    if (sets !~ /^only\./) return sets
    count = split(sets, set, ",")
    for (i = 1; i <= count; i++)
        if (substr(set[i], length("only.") + 1) in nodes) names = names "," substr(set[i], length("only.") + 1)
    return substr(names, 2)
}

# Drover's own weights, which main always has, do not replace those that root set before Drover had any.
function has_roots_weights(name, key) {
    return key == "tresbillingweights" && applied[name, key] == "" && wanted[name, key] == wanted["main", key] &&
        !is_unset(key, live[name, key] "") && live[name, key] != "" && live[name, key] != tried[name, key]
}

function is_changed(name, key) {
    if (!(name in is_applied && name in is_live)) return 1
    if (has_roots_weights(name, key)) return 0
    return wanted[name, key] "" != applied[name, key] "" || name in is_tried && wanted[name, key] "" != tried[name, key] ""
}

function merged(name, key) {
    if (name in is_wanted && is_changed(name, key)) return key == "nodes" ? known_workers(wanted[name, key] "") : wanted[name, key]
    return is_unset(key, live[name, key] "") ? "" : live[name, key]
}

function print_partition(name,    line, key, value) {
    for (key in keys) {
        value = merged(name, key)
        if (value != "") line = line " " key "=" value
    }
    print "PartitionName=" name line
}

FILENAME == ARGV[1] { cluster[tolower($1)] = $3 }
FILENAME == ARGV[2] { nodes[substr($1, length("NodeName=") + 1)] }
FILENAME == ARGV[3] { is_applied[read_line(applied)] }
FILENAME == ARGV[4] { is_tried[read_line(tried)] }
FILENAME == ARGV[5] { own[++own_count] = read_line(wanted); is_wanted[own[own_count]] }
FILENAME == ARGV[6] { present[++present_count] = read_record(); is_live[present[present_count]] }

# Of two defaults Slurm takes the later, so Drover's come last.
END {
    for (i = 1; i <= present_count; i++)
        if (!(present[i] in is_wanted)) print_partition(present[i])
    for (i = 1; i <= own_count; i++) print_partition(own[i])
}

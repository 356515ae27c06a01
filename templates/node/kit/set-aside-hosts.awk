# Prints the second file, /etc/hosts, with no loopback address for a name of the first. See put_hosts in common.sh.

function is_loopback(address) {
    return address ~ /^(127\.|::1$|0\.0\.0\.0$)/
}

function is_a_nodes(name) {
    name = tolower(name)
    if (name in nodes) return 1
    sub(/\..*/, "", name)
    return name in nodes
}

FILENAME == ARGV[1] {
    if (!is_loopback($1)) nodes[tolower($2)]
    next
}

is_loopback($1) {
    found = 0
    others = ""
    for (i = 2; i <= NF && $i !~ /^#/; i++)
        if (is_a_nodes($i)) found = 1
        else others = others " " $i
    if (found) {
        if (!index($0, kept)) print set_aside $0
        if (others) print $1 others " " kept
        next
    }
}

{ print }

#!/bin/bash
# Stands in for bash on a node. Its readings and its queue are the largest numbers and the oddest text that parse, and its
# logs and steps print without end. While /run/lie-goes-on is there, every piece of the queue promises another.
[[ $1 == -s ]] || exec /bin/bash "$@"
MOST=1099511627776
MARKUP='<drover-x a="b">'

tell_node() {
    printf '%s\n' 'began 1099511627775' "boot $RANDOM $MOST 1099511627775" "cpu $MOST $MOST $MOST 0" "memory-total $MOST" \
        'memory-available 0' "disk 4194304 $MOST 0" "mount:/shared 4194304 $MOST 0" \
        "xid [9999999999.9] NVRM: Xid (PCI:ffffffff:ff:ff): 9999, $MARKUP"$'\xff' 'ended 1099511627775'
    printf "smi %d, ffffffff:ff:ff.0, $MARKUP, 100, 16777216, 1, 250, 20000, $MARKUP\n" {0..70}
}

# tell_job ID STATE NODES
tell_job() {
    printf '%s\t' job "$1" 4294967295 "$2" "=$MARKUP" 4294967294 "@$MARKUP" "$MARKUP" q "$MARKUP" 65535 \
        cpu=99999999999,mem=9999999T,gres/gpu=99999999999 99999999999 "$3" 2147483647-0 1 1 4294967295 "$MARKUP" c /w
    printf '/c\n'
}

tell_slurm() {
    printf '%s\n' nodes "node	NodeName=worker-1 State=$MARKUP+A CPUTot=9999999999 CPUAlloc=9999999999 Gres=gpu:10000	$MARKUP [a@1]"
    tell_job '1_[1-4000000]' RUNNING worker-1
    tell_job 2 COMPLETED 'worker-[1-3]'
    tell_job 3 RUNNING 'n[1-4095],m[1-2]'
    [[ -e /run/lie-goes-on ]] || return 0
    for _ in {1..9}; do
        tell_job 'no id' RUNNING "$(printf %0240d 0)[1-4096]"
    done
    echo more
}

while read -r mark question; do
    [[ $mark == enter && ! $question ]] && exec yes "$MARKUP"
    [[ $mark =~ ^[[:alnum:]_-]{43}$ ]] || continue
    printf '\n%s\n' "$mark"
    case $question in
    controller* | accounting* | more) tell_slurm ;;
    /*) exec yes ;;
    *) tell_node ;;
    esac
    printf '\n%s 000\n' "$mark"
done

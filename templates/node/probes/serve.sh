# shellcheck shell=bash
# Follows a probe's script on a node's standard input, and answers questions until that ends. A question is a line: a
# random mark, then words for the probe's function `answer`. The mark frames the answer, and never leaves this shell,
# so nothing that a job or a log prints can end an answer early. bash reads a pipe one line at a time, so the questions
# are still unread when the last line here runs.
serve() {
    local mark words status
    export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C TZ=UTC
    cd / || exit
    # As in enter.sh: one project must not be shown another's jobs and logs.
    if [[ -s /var/lib/drover/cluster && $(</var/lib/drover/cluster) != "${FOR_CLUSTER:-}" ]]; then
        echo "It is set up for another cluster"
        exit 1
    fi
    while read -r mark words; do
        read -ra words <<<"$words"
        printf '\n%s\n' "$mark"
        answer "${words[@]}" </dev/null 2>&1
        status=$?
        printf '\n%s %03d\n' "$mark" "$status"
    done
    exit
}

serve

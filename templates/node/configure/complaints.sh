# shellcheck shell=bash
# What Slurm's daemons have to say about a configuration.

# Filters a daemon's output down to its errors, without those that every start has.
complaints() {
    sed -nE 's/^.*\b(error|fatal): //p' |
        { grep -viE 'pmix|MPI: Cannot create|state (save )?file|_state\b|backup state|Could not open|Information may be lost|may be lost|No .* to recover' || true; } |
        awk '!seen[$0]++'
}

# refuse WHO COMPLAINTS: the last line is what the console shows, so it gets the first of them.
refuse() {
    local brief
    brief=$(head -n 3 <<<"${2:-It gave no reason}")
    brief=${brief//$'\n'/; }
    [[ ! $2 ]] || echo "$2"
    die "$1: ${brief:0:330}"
}

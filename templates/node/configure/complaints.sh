# shellcheck shell=bash
# What Slurm's daemons have to say about a configuration.

# What a healthy start says too.
USUAL='pmix|glob parsing|plugstack.conf line|state (save )?file|may be lost|used with SlurmDBD'

# Filters a daemon's output down to its unusual errors.
complaints() {
    sed -nE 's/^.*\b(error|fatal): //p' |
        { grep -viE "$USUAL" || true; } |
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

# Checks that say what they found. `! command` never fails a bats test, so use `refute`.

fail() {
    say "$*" >&2
    return 1
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
    [[ $1 == "$2" ]] || fail "expected: $2"$'\n'"   found: $1"
}

# assert_contains TEXT PART
assert_contains() {
    [[ $1 == *"$2"* ]] || fail "expected to find: $2"$'\n'"in: ${1:0:3000}"
}

assert_lacks() {
    [[ $1 != *"$2"* ]] || fail "expected not to find: $2"$'\n'"in: ${1:0:3000}"
}

refute() {
    if "$@"; then
        fail "expected to fail: $*"
    fi
}

require_root() {
    ((EUID == 0)) || skip 'needs root'
}

# shellcheck shell=bash
# A state folder (DROVER_HOME), the folder for its sockets, and the lock that lets one console at a time use them.

# Sets `home` and `runtime`. A socket's path may have only about 100 bytes, so sockets cannot be below the home.
home_locate() {
    home=${DROVER_HOME:-${XDG_STATE_HOME:-$HOME/.local/state}/drover}
    home=$(readlink -m -- "${home/#\~\//$HOME/}")
    runtime=/tmp/drover-$(sha256sum <<<"$home" | cut -c1-12)
    export DROVER_HOME=$home
}

home_make() {
    (umask 077 && mkdir -p "$home/logs" "$runtime") || die "Cannot make $home. Name another folder in DROVER_HOME."
    [[ -O $home ]] || die "$home belongs to another user. Name a folder of your own in DROVER_HOME."
    [[ -O $runtime && ! -L $runtime ]] || die "$runtime belongs to another user. Remove it, or use another DROVER_HOME."
    chmod 700 "$runtime"
    # systemd clears old files out of /tmp, but not out of a locked folder.
    exec 5<"$runtime"
    flock --shared 5
}

# The lock is on descriptor 9, which whatever outlives the caller must close.
home_lock() {
    exec 9>>"$home/run.lock"
    flock --nonblock 9 && echo $$ >"$home/run.lock"
}

home_lock_holder() {
    cat "$home/run.lock"
}

# home_write_settings NAME=VALUE...: rewrites a block at the top of drover.conf. The user's lines follow it, and win.
home_write_settings() {
    local file=$home/drover.conf own=''
    local first='# make run rewrites the lines from here' last='# to here. Put your own settings below.'
    [[ ! -e $file ]] || own=$(sed -E "/^$first/,/^$last/{/^($first|$last|(database|runtime|public_url) =)/d}" "$file")
    if grep -qE '^\s*(runtime|fastcgi)\s*=' <<<"$own"; then
        die "make run chooses where its sockets are: remove the runtime and fastcgi lines from $file."
    fi
    (umask 077 && printf '%s\n' "$first" "${@/=/ = }" "$last" ${own:+"$own"} >"$file.new")
    mv "$file.new" "$file"
}

# shellcheck shell=bash
# Keeps plugin.c built and switched on. A worker that lacked it would run a container's command outside any container.
# It runs before every job, so the sound case costs one process.

PLUGIN=$STATE/plugin
PLUGIN_SOURCE=$STATE/kit/containers/plugin.c
PLUGIN_FILE=/etc/slurm/plugstack.conf.d/drover-containers.conf
PLUGIN_HEADING='# Drover writes this file; changes to it are lost.'
ENROOT_COMMAND=/usr/local/bin/enroot
APPARMOR_PROFILE=$STATE/kit/containers/apparmor.conf
APPARMOR_MARK=/run/drover-apparmor

# plugin_loads LINE: has Slurm load it in a configuration aside, and prints why it does not.
plugin_loads() {
    local trial help status=0
    trial=$(mktemp -d /run/drover-trial.XXXXXX) || return
    echo "$1" >"$trial/plugstack.conf"
    printf '%s\n' ClusterName=trial SlurmctldHost=localhost >"$trial/slurm.conf"
    help=$(SLURM_CONF=$trial/slurm.conf timeout 20 srun --help 2>&1) && [[ $help == *--container-image* ]] || status=1
    rm -r "$trial"
    ((status == 0)) || head -n 5 <<<"$help"
    return "$status"
}

# It changes with the source, with Slurm, and with any damage to the build.
plugin_stamp() {
    cksum "$PLUGIN_SOURCE" /usr/bin/srun "$PLUGIN/containers.so" 2>/dev/null
}

plugin_is_current() {
    [[ -s $PLUGIN/stamp && $(plugin_stamp) == "$(<"$PLUGIN/stamp")" ]]
}

plugin_can_be_built() {
    [[ -e /usr/include/slurm/spank.h ]] && command -v gcc >/dev/null
}

# Without a compiler, the build that is there serves for as long as Slurm loads it.
plugin_build() {
    local build=$PLUGIN/containers.so
    flock --wait 60 9 || return
    ! plugin_is_current || return 0
    if plugin_can_be_built; then
        build+=.new
        TMPDIR=$PLUGIN gcc -D_GNU_SOURCE -shared -fPIC -pipe -s -Wl,-z,noseparate-code -o "$build" "$PLUGIN_SOURCE" || return
    fi
    chmod 644 "$build" && plugin_loads "required $build" || return
    [[ $build != *.new ]] || mv "$build" "$PLUGIN/containers.so" || return
    plugin_stamp >"$PLUGIN/stamp"
} 9<"$PLUGIN"

# A worker's list of plugins is its copy of the controller's.
plugin_folder_is_included() {
    local file include=" include ${PLUGIN_FILE%/*}/*.conf"
    for file in /etc/slurm /run/slurm/conf; do
        [[ -d $file ]] || continue
        file+=/plugstack.conf
        [[ -e $file && $'\n'$(<"$file") == *$'\n'*([[:blank:]])"${include# }"* ]] || printf '\n%s\n' "$include" >>"$file" || return
    done
}

# The kernel takes neither an overlay nor NFS for the layer that holds a container's changes, so there they go to memory.
make_layers_folder() {
    [[ $(stat --file-system --format %T "$STATE") == @(overlayfs|nfs) ]] || { mkdir -m 755 "$STATE/layers" && return; }
    install -d -m 755 /run/drover/layers && ln -sfT /run/drover/layers "$STATE/layers"
}

# Until the next boot. A failure is left to the containers, which say what they lack, so that other jobs still run.
allow_user_namespaces() {
    [[ -e /proc/sys/kernel/apparmor_restrict_unprivileged_userns && ! -e $APPARMOR_MARK ]] || return 0
    ! apparmor_parser --replace --skip-cache "$APPARMOR_PROFILE" || : >"$APPARMOR_MARK"
}

# Does nothing on a node that never had it switched on.
plugin_mend() {
    [[ -s $PLUGIN/line ]] || return 0
    local content
    content=$PLUGIN_HEADING$'\n'$(<"$PLUGIN/line")
    plugin_is_current || plugin_build || return
    plugin_folder_is_included || return
    [[ -d $STATE/layers ]] || make_layers_folder
    allow_user_namespaces
    if [[ ! -e $PLUGIN_FILE || $(<"$PLUGIN_FILE") != "$content" ]]; then
        [[ -d ${PLUGIN_FILE%/*} ]] || mkdir -m 755 "${PLUGIN_FILE%/*}" || return
        (umask 022 && echo "$content" >"$PLUGIN_FILE.$$") && mv "$PLUGIN_FILE.$$" "$PLUGIN_FILE" || return
    fi
    [[ -e $ENROOT_COMMAND || -e /usr/bin/enroot ]] || ln -sf "$STATE/kit/containers/enroot.sh" "$ENROOT_COMMAND"
}

# For a step. Its files: `is-worker`; `is-offered`, or `withholds` while some worker lacks the option; and perhaps another
# node's build in `plugin/`. Where the plugin is `optional` and does not load, srun goes on working, without the option.
plugin_switch_on() {
    local need=optional withheld=''
    [[ -d $PLUGIN ]] || mkdir "$PLUGIN"
    [[ ! -d plugin || -e $PLUGIN/stamp ]] || cp plugin/* "$PLUGIN/"
    [[ ! -e is-worker ]] || need=required
    [[ ! -e withholds ]] || withheld=' withheld'
    [[ -e $PLUGIN/line || -e is-offered ]] || plugin_is_current || plugin_build || return
    echo "$need $PLUGIN/containers.so$withheld" >"$PLUGIN/line.new" && mv "$PLUGIN"/line{.new,} || return
    plugin_mend
}

plugin_switch_off() {
    rm -f "$PLUGIN/line" "$PLUGIN_FILE"
}

remove_enroot_command() {
    [[ $(readlink "$ENROOT_COMMAND") != "$STATE"/* ]] || rm "$ENROOT_COMMAND"
}

remove_apparmor_profile() {
    [[ ! -e $APPARMOR_MARK ]] || ! apparmor_parser --remove "$APPARMOR_PROFILE" || rm "$APPARMOR_MARK"
}

# For the prolog, beside health/rounds.sh. No step can start here, so a job that has just come goes back to the queue.
bar_for_plugin() {
    local job started may_requeue
    slurm scontrol update "NodeName=$SLURMD_NODENAME" State=DRAIN 'Reason=The plugin for containers cannot be built'
    read_job && ((may_requeue && EPOCHSECONDS - started < YOUNG_SECONDS)) && slurm scontrol requeue "$job" && detach hurry "$job"
}

# shellcheck disable=SC2154 # `checkout` is from common.sh, and LAB from `isolate`
# An operator who tries a server with `drover doctor --machine`, before there is any console.

OWN_SSH=$LAB/own-ssh

# own_ssh ALIAS NAME: ssh finds its configuration through /etc/passwd, so one on PATH names the operator's.
own_ssh() {
    mkdir -p "$OWN_SSH"
    ssh-keygen -q -t ed25519 -N '' -f "$OWN_SSH/key"
    printf '%s\n' "Host $1" "HostName $(machine_address "$2")" "IdentityFile $OWN_SSH/key" \
        "UserKnownHostsFile $OWN_SSH/known_hosts" 'IdentityAgent none' >"$OWN_SSH/config"
    printf '#!/bin/sh\nexec %s -F %s "$@"\n' "$(command -v ssh)" "$OWN_SSH/config" >"$OWN_SSH/ssh"
    chmod +x "$OWN_SSH/ssh"
}

know_host() {
    echo "$(machine_address "$1") $(<"$(machine_root "$1")/etc/ssh/ssh_host_ed25519_key.pub")" >>"$OWN_SSH/known_hosts"
}

lone_doctor() {
    PATH=$OWN_SSH:$PATH DROVER_HOME=$LAB/no-console "$checkout/build/drover" doctor "$@"
}

# add_meddling_smi NAME [SECONDS]: like NVIDIA's, it makes a file in /dev, works only if it can, and may take its time.
add_meddling_smi() {
    on_machine "$1" sh -c 'cat >/usr/bin/nvidia-smi && chmod +x /usr/bin/nvidia-smi' <<EOT
#!/bin/bash
mknod /dev/nvidiactl c 1 3 || exit 9
sleep ${2:-0}
uuid=GPU-5ec5ec5e-1111-2222-3333-444444444444
case \$1 in
--query-gpu=name,*) echo 'Stand-in GPU, 1024, 580.1' ;;
--query-gpu=index,pci.bus_id,uuid,*) echo "0, 00000000:18:00.0, \$uuid, 0, 1, 1024, 30, 70, Stand-in GPU" ;;
-L) echo "GPU 0: Stand-in GPU (UUID: \$uuid)" ;;
-q) printf '%s\n' 'GPU 00000000:18:00.0' '    Serial Number : 5ec5ec' '    Processes' '        Name : train.py' ;;
'') printf '%s\n' '| Processes: |' '| 0 train.py |' ;;
esac
EOT
}

# Every file with its time of change. A login is logged, and systemd and sudo keep notes of its session.
traces_on() {
    on_machine "$1" find / /dev /run /tmp -xdev \( -path /var/log -o -path '/run/log' -o -path /run/systemd -o -path /run/user \
        -o -path /run/sudo -o -path /var/lib/wtmpdb -o -path /run/utmp -o -path /run/motd.dynamic \) -prune \
        -o -type f -printf '%p %C@\n' -o -printf '%p\n' | sort -u
}

#include "providers/pool/preflight_judge.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "model/machines/machine_address.h"
#include "model/operations/step_log.h"
#include "providers/pool/preflight_gpus.h"
#include "providers/pool/preflight_uid.h"

enum {
    CLOCK_WARNING_SECONDS = 20,
    CLOCK_ERROR_SECONDS = 120, // munge refuses credentials at 300
    DISK_WARNING_MIB = 5 * 1024,
    DISK_ERROR_MIB = 512,
    INODES_LEAST = 1000,
    COMPLAINT_LIMIT = 300,
};

// What the script could not finish reading is missing from the facts, and would pass unseen.
static void judge_unfinished(Verdict *verdict) {
    TextList subjects = facts_all(verdict->facts, "unfinished");
    if (subjects.count)
        FIND_ERROR(verdict,
                   "Look for a mount, a driver or a name service that hangs, with `ps axo stat,wchan,cmd | grep ^D`.",
                   "hung while it was asked about: %s", text_join(verdict->exam->arena, subjects, ", "));
}

static void judge_twin(Verdict *verdict) {
    if (verdict->exam->twin)
        FIND_ERROR(verdict,
                   "If both are one machine, remove one entry. If it is a clone, give it its own /etc/machine-id and "
                   "SSH host keys.",
                   "has the same host key or machine id as %s", verdict->exam->twin);
}

bool preflight_is_console_host(const Examination *exam) {
    return (exam->console_system_id && text_equal(exam->console_system_id, exam->machine->hardware.system_id)) ||
           (exam->console_boot_id && text_equal(exam->console_boot_id, facts_text(&exam->facts, "boot_id")));
}

static void judge_console_host(Verdict *verdict) {
    const Examination *exam = verdict->exam;
    if (!preflight_is_console_host(exam))
        return;
    bool allowed = exam->machine->allow_console_host;
    verdict_find(
        verdict, !allowed,
        allowed ? "An operator has accepted this. Give it only to projects that you trust with the whole installation."
                : "Use another machine, or edit this one and accept the warning (allow_console_host in the API).",
        "is the console's own host: a cluster's root there can read the console's key and secrets, and so reach "
        "every other cluster");
}

static void judge_os(Verdict *verdict) {
    const char *id = facts_text(verdict->facts, "os_id");
    if ((!text_equal(id, "debian") && !text_equal(id, "ubuntu")) || !verdict->hardware->os_release)
        FIND_ERROR(verdict, "Install a release of Debian or Ubuntu for which the catalog has an image.", "runs %s",
                   text_or(verdict->hardware->os_name, "an unknown operating system"));
    if (!facts_text(verdict->facts, "systemd"))
        FIND_ERROR(verdict, "Install systemd-sysv and reboot: a cluster's services are systemd units.",
                   "was not booted with systemd");
    verdict_note(verdict, "%s, kernel %s", text_or(verdict->hardware->os_name, "Unknown"),
                 text_or(facts_text(verdict->facts, "kernel"), "unknown"));
}

static void judge_image(Verdict *verdict) {
    const Image *image = verdict->exam->image;
    if (!image)
        return;
    if (!text_equal(image->release, verdict->hardware->os_release))
        verdict_find(verdict, !verdict_serves_cluster(verdict),
                     "Choose an image for its release, or install the image's.", "runs %s, but the image %s needs %s",
                     text_or(verdict->hardware->os_release, "an unknown release"), image->name, image->release);
    verdict_note(verdict, "It runs the release that the image %s needs", image->name);
}

static void judge_clock(Verdict *verdict) {
    int64_t offset = facts_number(verdict->facts, "clock") - verdict->exam->answered_at / SECOND_MS;
    int64_t distance = llabs(offset);
    // The answer takes a moment to arrive, so more than minutes would be false precision.
    const char *amount = distance >= CLOCK_ERROR_SECONDS
                             ? text_count(verdict->exam->arena, (distance + 30) / 60, "minute")
                             : text_count(verdict->exam->arena, distance, "second");
    if (distance >= CLOCK_WARNING_SECONDS)
        verdict_find(
            verdict, distance >= CLOCK_ERROR_SECONDS,
            "Keep it and the console's host in time, with `timedatectl set-ntp true` or chrony. munge refuses nodes "
            "whose clocks disagree.",
            "has a clock that is %s %s the console's", amount, offset > 0 ? "ahead of" : "behind");
}

// Each fact is "FOLDER FREE_MIB INODES FREE_INODES MOUNT".
static void judge_disks(Verdict *verdict) {
    const char *fix = "Free some space there: packages, Slurm's state and logs need it.";
    TextList disks = facts_all(verdict->facts, "disk");
    TextList seen = {0};
    TextList hung = facts_all(verdict->facts, "hung_disk");
    if (hung.count)
        FIND_ERROR(verdict, "Look for a failing disk or a silent file server with `dmesg`.",
                   "gets no answer from the disk of %s", text_join(verdict->exam->arena, hung, ", "));
    FOR_EACH_TEXT (disk, disks) {
        TextList words = text_words(verdict->exam->arena, disk);
        int64_t number = 0;
        if (words.count < 5 || text_list_has(seen, words.items[4]))
            continue;
        text_list_add(verdict->exam->arena, &seen, words.items[4]);
        if (text_to_int(words.items[1], 0, DISK_ERROR_MIB - 1, &number))
            FIND_ERROR(verdict, fix, "has a full disk: %" PRId64 " MiB are free in %s", number, words.items[0]);
        else if (!text_equal(words.items[2], "0") && text_to_int(words.items[3], 0, INODES_LEAST - 1, &number))
            FIND_ERROR(verdict, fix, "has a full disk: %s has room for %" PRId64 " more files", words.items[0], number);
        else if (!text_equal(words.items[0], "/tmp") && text_to_int(words.items[1], 0, DISK_WARNING_MIB - 1, &number))
            FIND_WARNING(verdict, fix, "has only %" PRId64 " MiB free in %s", number, words.items[0]);
    }
}

// Each fact is "TYPE PATH".
static void judge_mounts(Verdict *verdict) {
    TextList mounts = facts_all(verdict->facts, "hung_mount");
    if (mounts.count)
        FIND_WARNING(verdict,
                     "Bring the file server back, or unmount it with `umount -l`. Whatever touches it hangs too.",
                     "has a mount that does not answer: %s", text_join(verdict->exam->arena, mounts, ", "));
}

// Slurm's uid travels between a cluster's machines, so they must agree on it. munge's never does.
static void judge_slurm_uid(Verdict *verdict) {
    Arena *arena = verdict->exam->arena;
    int64_t own = facts_number(verdict->facts, "slurm_uid");
    int64_t wanted = verdict->exam->slurm_uid ? verdict->exam->slurm_uid : MACHINE_USUAL_SLURM_UID;
    bool is_taken = uid_is_taken(verdict->facts, wanted);
    if (own == wanted || (own < 0 && !is_taken))
        return;
    const char *fix =
        is_taken ? text_format(arena,
                               "Find the account with `getent passwd %" PRId64
                               "`, and give it another uid with `usermod -u`.",
                               wanted)
                 : text_format(arena, "Run `usermod -u %" PRId64 " slurm`, and `chown` the files that it had.", wanted);
    const char *has = own < 0 ? text_format(arena, "gives the uid %" PRId64 " to another user", wanted)
                              : text_format(arena, "has the user slurm with uid %" PRId64, own);
    if (verdict->exam->slurm_uid)
        FIND_ERROR(verdict, fix, "%s, but the user slurm of its cluster has %" PRId64, has, wanted);
    else if (own == 0)
        FIND_ERROR(verdict, fix, "%s, which is root's", has);
    else
        FIND_WARNING(verdict, fix, "%s, so it cannot share a cluster with a machine whose user slurm has the usual %d",
                     has, MACHINE_USUAL_SLURM_UID);
}

static void judge_accounts(Verdict *verdict) {
    const Facts *facts = verdict->facts;
    const char *owner = facts_text(facts, "munge_uid_owner");
    judge_slurm_uid(verdict);
    if (owner)
        FIND_ERROR(verdict, "Give one of them another uid with `usermod -u`.",
                   "gives munge's uid to the user %s too, who could read the cluster's key", owner);
    TextList in_range = facts_all(facts, "id_in_range");
    if (in_range.count && !verdict_serves_cluster(verdict))
        FIND_ERROR(verdict,
                   "Move them out of that range with `usermod -u` or `groupmod -g`, or members would own their files.",
                   "has users or groups in the members' range of ids (first_member_id to last_member_id): %s",
                   text_join(verdict->exam->arena, in_range, ", "));
}

static void judge_names(Verdict *verdict) {
    const char *mended = "Nothing to do: Drover puts the cluster's names and addresses at the top of /etc/hosts, and "
                         "Slurm is given addresses.";
    const char *resolved = facts_text(verdict->facts, "own_name");
    const char *peer = text_or(verdict->exam->machine->node_address, verdict->hardware->seen_address);
    if (!verdict->hardware->hostname || text_equal(verdict->hardware->hostname, "localhost"))
        FIND_ERROR(verdict, "Give it one with `hostnamectl set-hostname`.", "has no usable host name");
    else if (!resolved && !facts_have(verdict->facts, "unfinished", "names"))
        FIND_WARNING(verdict, mended, "cannot resolve its own name, %s", verdict->hardware->hostname);
    else if (resolved && address_is_loopback(resolved))
        FIND_WARNING(verdict, mended, "resolves its own name, %s, to %s", verdict->hardware->hostname, resolved);
    if (!peer || address_is_loopback(peer))
        FIND_ERROR(verdict, "Edit the machine and give its node address.",
                   "is reached at %s, where other nodes cannot reach it", text_or(peer, "an unknown address"));
}

// Each fact is "PORT [PROGRAM]".
static void judge_ports(Verdict *verdict) {
    TextList ports = facts_all(verdict->facts, "port");
    for (size_t i = 0; i < ports.count && !verdict_serves_cluster(verdict); i++) {
        TextList words = text_words(verdict->exam->arena, ports.items[i]);
        FIND_ERROR(verdict, "Stop that program or move it: Slurm needs the ports 6817 to 6819.",
                   "has port %s in use by %s", words.items[0], words.count > 1 ? words.items[1] : "another program");
    }
}

static void judge_slurm(Verdict *verdict) {
    TextList foreign = facts_all(verdict->facts, "unpackaged");
    TextList packages = facts_all(verdict->facts, "package");
    TextList own = facts_all(verdict->facts, "own_package");
    FOR_EACH_TEXT (package, packages)
        if (!text_list_has(own, package))
            text_list_add(verdict->exam->arena, &foreign, package);
    if (foreign.count)
        FIND_ERROR(
            verdict, "Drover never overwrites it. If it is no longer needed, remove it (`apt purge` for a package).",
            "has a Slurm or munge that Drover did not install: %s", text_join(verdict->exam->arena, foreign, ", "));
    if (facts_text(verdict->facts, "set_up") && !verdict->exam->machine->node_id)
        FIND_ERROR(verdict,
                   "If another console uses it, terminate that cluster. Otherwise clean or reimage the machine.",
                   "is still set up for a cluster: /var/lib/drover/kit is there");
}

static void judge_size(Verdict *verdict) {
    const char *fix = "Check its hardware and firmware settings, or move it to a plan that fits.";
    const Plan *plan = verdict->exam->plan;
    if (plan && verdict->hardware->cpus < plan->cpus)
        FIND_ERROR(verdict, fix, "has %d of the %d CPUs that the plan %s promises", verdict->hardware->cpus, plan->cpus,
                   plan->name);
    if (plan && verdict->hardware->memory_mib * 100 < plan->memory_mib * MEMORY_LEAST_PERCENT)
        FIND_ERROR(verdict, fix, "has %" PRId64 " of the %" PRId64 " MiB of memory that the plan %s promises",
                   verdict->hardware->memory_mib, plan->memory_mib, plan->name);
    verdict_note(verdict, "%s, %" PRId64 " MiB of memory",
                 text_count(verdict->exam->arena, verdict->hardware->cpus, "CPU"), verdict->hardware->memory_mib);
}

// The script reports a limit only where even root could not lift it.
static void judge_locked_memory(Verdict *verdict) {
    int64_t limit = facts_number(verdict->facts, "memlock_kib");
    if (verdict->exam->plan && limit >= 0)
        FIND_WARNING(verdict,
                     "Lift the limit on the host of this container (LimitMEMLOCK=infinity), or RDMA will fail.",
                     "limits locked memory to %" PRId64 " KiB, even for root", limit);
}

static void judge_cgroups(Verdict *verdict) {
    if (verdict->exam->plan && !verdict->hardware->confines_jobs)
        FIND_WARNING(
            verdict,
            "Boot it with systemd.unified_cgroup_hierarchy=1, the cpuset and memory controllers, and swap accounting.",
            "has no usable cgroup v2, so jobs are not confined to their CPUs, memory and GPUs");
}

static void judge_swap(Verdict *verdict) {
    int64_t swap_mib = facts_number(verdict->facts, "swap_kib") / 1024;
    if (!verdict->exam->plan || swap_mib <= 0)
        return;
    if (!verdict->hardware->confines_jobs)
        FIND_WARNING(verdict, "Run `swapoff -a`, and remove it from /etc/fstab.",
                     "has %" PRId64
                     " MiB of swap that jobs cannot be kept from, so one that runs out of memory slows all others",
                     swap_mib);
    verdict_note(verdict, "%" PRId64 " MiB, which jobs cannot use to pass their memory limit", swap_mib);
}

static void judge_tmp(Verdict *verdict) {
    if (verdict->exam->plan && facts_have(verdict->facts, "tmp_type", "tmpfs"))
        FIND_WARNING(
            verdict, "To have it on disk, run `systemctl mask tmp.mount`, remove it from /etc/fstab and reboot.",
            "keeps /tmp in memory, so a job's files there count against its memory, and go on using it after the job");
}

static const struct {
    const char *check;
    void (*judge)(Verdict *verdict);
} CHECKS[] = {
    {"hung", judge_unfinished},
    {"duplicate", judge_twin},
    {"console_host", judge_console_host},
    {"os", judge_os},
    {"image", judge_image},
    {"slurm", judge_slurm},
    {"clock", judge_clock},
    {"disk", judge_disks},
    {"mounts", judge_mounts},
    {"uids", judge_accounts},
    {"names", judge_names},
    {"ports", judge_ports},
    {"size", judge_size},
    {"locked_memory", judge_locked_memory},
    {"cgroups", judge_cgroups},
    {"swap", judge_swap},
    {"tmp", judge_tmp},
};

FindingList preflight_judge(const Examination *examination) {
    Verdict verdict = {.exam = examination, .facts = &examination->facts, .hardware = &examination->machine->hardware};
    for (size_t i = 0; i < COUNT_OF(CHECKS); i++) {
        verdict.check = CHECKS[i].check;
        CHECKS[i].judge(&verdict);
    }
    preflight_judge_gpus(&verdict);
    FindingList sorted = {0};
    for (int errors = 1; errors >= 0; errors--)
        FOR_EACH (finding, verdict.findings)
            if (finding->is_error == errors)
                *LIST_PUSH(examination->arena, &sorted) = *finding;
    return sorted;
}

// The first row whose sign is in the output counts.
static const struct {
    const char *sign;
    const char *check;
    const char *fault;
    const char *fix;
} SILENCES[] = {
    {"Permission denied (", "login", "does not let the console in",
     "Add the console's public key to that user's ~/.ssh/authorized_keys, on the jump host too if there is one."},
    {"sudo", "sudo", "does not let its user become root without a password",
     "Install sudo and put `USER ALL=(ALL) NOPASSWD: ALL` in /etc/sudoers.d/drover, or register the machine as root."},
    {"No space left", "disk", "has a full disk", "Free some space in /run."},
    {"Could not resolve", "reachability", "has an address that does not resolve",
     "Correct the address, or the name service of the console's host."},
    {"", "reachability", "does not answer over SSH",
     "Check that it is up, that sshd listens at this address and port, and that no firewall is in the way."},
};

Finding preflight_judge_silence(Arena *arena, const Machine *machine, Bytes output, bool timed_out) {
    TextList words = text_words(arena, step_log_printable(arena, output, COMPLAINT_LIMIT));
    const char *complaint = timed_out ? "no answer within the time limit" : text_join(arena, words, " ");
    size_t row = 0;
    while (!strstr(complaint, SILENCES[row].sign))
        row++;
    return (Finding){
        SILENCES[row].check, true,
        text_format(arena, "%s %s (%s).", machine->name, SILENCES[row].fault, text_or(complaint, "no output")),
        SILENCES[row].fix};
}

Finding preflight_judge_key(Context *ctx, const Machine *machine) {
    Arena *arena = ctx->arena;
    const MachineHop *hop = machine->offered_by_jump ? &machine->jump : &machine->ssh;
    const char *who =
        machine->offered_by_jump ? text_format(arena, "The jump host of %s", machine->name) : machine->name;
    const char *remark = "which is not accepted yet";
    if (hop->host_key)
        remark = text_format(arena, "but its key was %s. The key has changed, so Drover sends it nothing",
                             machine_key_fingerprint(ctx, hop->host_key));
    else if (hop->expected_fingerprint)
        remark = text_format(arena, "but it was registered with %s", hop->expected_fingerprint);
    return (Finding){"host_key", true,
                     text_format(arena, "%s offers the host key %s, %s.", who,
                                 machine_key_fingerprint(ctx, machine->offered_key), remark),
                     "Compare it with `ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub` run there. If they match, an "
                     "operator accepts it under Machines; if not, another machine is answering in its place."};
}

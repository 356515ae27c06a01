#include "providers/pool/preflight_gpus.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "gpu/condition.h"
#include "gpu/smi.h"
#include "gpu/smi_details.h"
#include "gpu/xid.h"

// Exit codes.
enum {
    CUDA_NO_ANSWER = 3,
    SMI_VERSION_MISMATCH = 18,
    TIMED_OUT = 124,
};

#define LOOK_FOR_FAULT "Look for a fault with `dmesg | grep NVRM` and reboot, or move the machine to a plan that fits."
#define FIND_UNLESS_SERVING(verdict, ...) verdict_find(verdict, !verdict_serves_cluster(verdict), __VA_ARGS__)

typedef struct {
    Arena *arena;
    const Facts *facts;
    int64_t cards;      // on the PCI bus
    int64_t smi_status; // -1 where nvidia-smi was not run
    bool is_loaded;     // the driver's module
    bool has_driver;
    GpuDetailsList details;
} Gpus;

// What is unknown may hold it.
static bool image_may_bring(const Examination *exam, const char *pattern) {
    if (!exam->image || exam->image_brings_more)
        return true;
    FOR_EACH_TEXT (package, exam->image->packages)
        if (fnmatch(pattern, package, 0) == 0)
            return true;
    return false;
}

static void judge_count(Verdict *verdict, const Gpus *gpus) {
    const Plan *plan = verdict->exam->plan;
    int64_t found = gpus->smi_status == 0 ? verdict->hardware->gpus : gpus->cards;
    found = found > 0 ? found : 0;
    if (!plan->name && found < gpus->cards)
        FIND_ERROR(verdict, LOOK_FOR_FAULT, "has %" PRId64 " NVIDIA cards, but its driver finds %" PRId64, gpus->cards,
                   found);
    else if (found < plan->gpus)
        FIND_ERROR(verdict, LOOK_FOR_FAULT, "has %" PRId64 " of the %d GPUs that the plan %s promises", found,
                   plan->gpus, plan->name);
    else if (plan->name && gpus->smi_status == 0 && found > plan->gpus)
        FIND_WARNING(verdict, "Move it to a plan that fits.", "has %" PRId64 " GPUs, but the plan %s has %d", found,
                     plan->name, plan->gpus);
}

static void judge_gpus(Verdict *verdict, const Gpus *gpus) {
    const Plan *plan = verdict->exam->plan;
    const MachineHardware *hardware = verdict->hardware;
    if (gpus->smi_status == TIMED_OUT)
        FIND_ERROR(verdict,
                   "Run `nvidia-smi -pm 1` and check again. If that hangs too, see `dmesg | grep NVRM` and reboot.",
                   "has an nvidia-smi that hangs for over %" PRId64 " seconds, so its GPUs cannot be counted",
                   facts_number(gpus->facts, "patience"));
    else if (gpus->smi_status > 0 && gpus->smi_status != SMI_VERSION_MISMATCH)
        FIND_ERROR(verdict, "Reinstall the NVIDIA driver, or reboot so that the installed one is loaded.",
                   "has an NVIDIA driver that does not work (%s)",
                   text_or(facts_text(gpus->facts, "smi"), "no output"));
    else
        judge_count(verdict, gpus);
    if (hardware->gpu_memory_mib &&
        hardware->gpu_memory_mib * INT64_C(100) < plan->gpu_memory_mib * (int64_t)MEMORY_LEAST_PERCENT)
        FIND_ERROR(verdict, "Move it to a plan that fits.",
                   "has GPUs with %d MiB (%s), but the plan %s promises %d MiB", hardware->gpu_memory_mib,
                   hardware->gpu_model, plan->name, plan->gpu_memory_mib);
    if (hardware->gpus > 0)
        verdict_note(verdict, "%d x %s with %d MiB", hardware->gpus, hardware->gpu_model, hardware->gpu_memory_mib);
    else
        verdict_note(verdict, "%s on the PCI bus", text_count(gpus->arena, gpus->cards, "NVIDIA card"));
}

static void judge_missing_driver(Verdict *verdict, const Gpus *gpus) {
    const Examination *exam = verdict->exam;
    const char *holder = facts_have(gpus->facts, "module", "nouveau") ? ", and nouveau holds them" : "";
    if (exam->image && !exam->image->gpu && !exam->image_brings_more)
        FIND_UNLESS_SERVING(verdict, "Install it, or use a GPU image, which does.",
                            "has no NVIDIA driver, and the image %s brings none", exam->image->name);
    else
        FIND_WARNING(verdict, "Install it, or create clusters from a GPU image, which does and reboots if it must.",
                     "has %" PRId64 " NVIDIA cards but no NVIDIA driver%s", gpus->cards, holder);
}

static void judge_driver(Verdict *verdict, const Gpus *gpus) {
    const Facts *facts = gpus->facts;
    const char *reboot = "Reboot it. Drover does so itself when it installs an image.";
    if (!gpus->has_driver && gpus->cards > 0)
        judge_missing_driver(verdict, gpus);
    else if (gpus->smi_status == SMI_VERSION_MISMATCH)
        FIND_WARNING(verdict, reboot, "has loaded another NVIDIA driver than the installed one (%s)",
                     text_or(facts_text(facts, "smi"), "no output"));
    else if (gpus->smi_status < 0 && gpus->is_loaded)
        FIND_WARNING(verdict, "Install the nvidia-smi of that driver's version.",
                     "has an NVIDIA driver but no nvidia-smi");
    else if (gpus->smi_status < 0 && gpus->has_driver)
        FIND_WARNING(verdict, "Run `modprobe nvidia` and check again. Drover loads it when it installs an image.",
                     "has an NVIDIA driver that is not loaded, so its GPUs were not tried");
    bool by_installer = facts_text(facts, "driver_by_installer");
    if (by_installer && !facts_text(facts, "driver_by_dkms"))
        FIND_WARNING(
            verdict,
            "Run the installer again with --dkms, or hold the kernel's packages. Drover leaves this driver alone.",
            "has a driver from NVIDIA's .run installer, which nothing builds again for a new kernel");
    if (gpus->smi_status != 0)
        return;
    const char *modules = facts_text(facts, "driver_is_open") ? ", open modules" : ", closed modules";
    verdict_note(verdict, "%s%s%s", text_or(verdict->hardware->gpu_driver, "Of an unknown version"),
                 gpus->is_loaded ? modules : "",
                 by_installer ? ", from NVIDIA's .run installer; Drover leaves it alone" : "");
    if (gpus->details.count && text_equal(gpus->details.items[0].persistence, "Disabled"))
        verdict_note(verdict, "Persistence mode is off, which makes nvidia-smi slow. Drover turns it on in a cluster");
}

static void judge_secure_boot(Verdict *verdict, const Gpus *gpus) {
    const Facts *facts = gpus->facts;
    const char *fix =
        "Turn Secure Boot off. Or enrol the key that DKMS signs with: `dkms generate_mok`, then `mokutil --import "
        "/var/lib/dkms/mok.pub` (on Ubuntu /var/lib/shim-signed/mok/MOK.der), and confirm it at the "
        "machine's console during a reboot.";
    if (!facts_text(facts, "signed_modules_only"))
        return;
    // Only Ubuntu ships signed modules.
    bool may_be_signed =
        gpus->has_driver
            ? !facts_text(facts, "driver_by_dkms") && !facts_text(facts, "driver_by_installer")
            : facts_have(facts, "os_id", "ubuntu") && image_may_bring(verdict->exam, "linux-modules-nvidia-*");
    if (facts_text(facts, "dkms_key"))
        verdict_note(verdict, "The kernel loads only signed modules, and DKMS's key is enrolled");
    else if (gpus->is_loaded)
        verdict_note(verdict, "The kernel loads only signed modules, and has accepted the driver");
    else
        verdict_find(
            verdict, !may_be_signed && !verdict_serves_cluster(verdict), fix,
            "loads only signed modules (Secure Boot), and has no enrolled key for an NVIDIA module that is built on it");
}

// In a cluster, Drover keeps the driver's packages from it.
static void judge_upgrades(Verdict *verdict, const Gpus *gpus) {
    TextList packages = facts_all(gpus->facts, "upgraded_unattended");
    if (!packages.count)
        return;
    if (verdict_serves_cluster(verdict))
        FIND_WARNING(verdict, "Reconfigure its cluster, which keeps the driver out of those upgrades.",
                     "lets unattended upgrades replace %s, after which every new job fails until a reboot",
                     text_join(gpus->arena, packages, ", "));
    verdict_note(verdict, "Unattended upgrades may replace the driver. Drover stops that in a cluster");
}

// The first that has not joined. Before Hopper, a GPU has no such state.
static const GpuDetails *outside_fabric(const Gpus *gpus) {
    FOR_EACH (gpu, gpus->details)
        if (gpu->fabric_state && (!text_equal(gpu->fabric_state, "Completed") ||
                                  (gpu->fabric_status && !strcasestr(gpu->fabric_status, "success"))))
            return gpu;
    return NULL;
}

static bool cuda_awaits_fabric(const Gpus *gpus) {
    return strstr(text_or(facts_text(gpus->facts, "cuda"), ""), "error 802") != NULL;
}

// Without persistence mode nvidia-smi starts an idle GPU, and may ask before it has joined. If CUDA starts, it has.
static bool was_asked_too_soon(const Gpus *gpus, const GpuDetails *gpu) {
    return text_equal(gpu->persistence, "Disabled") && !text_equal(gpu->fabric_state, "Completed") &&
           facts_number(gpus->facts, "cuda_status") == 0;
}

static void judge_absent_fabric_manager(Verdict *verdict) {
    const char *fault = "has NVSwitches but no Fabric Manager, without which CUDA fails with error 802";
    if (image_may_bring(verdict->exam, "nvidia-fabricmanager*"))
        FIND_WARNING(
            verdict,
            "Create clusters from an image that lists nvidia-fabricmanager, or install the one of the driver's exact version.",
            "%s", fault);
    else
        FIND_UNLESS_SERVING(
            verdict, "Use an image that lists nvidia-fabricmanager, or install the one of the driver's exact version.",
            "%s, and the image %s brings none", fault, verdict->exam->image->name);
}

// In a virtual machine the GPUs may belong to a fabric that its host manages, so their own word comes first.
static void judge_fabric(Verdict *verdict, const Gpus *gpus) {
    const char *read_log = "Read `journalctl -u nvidia-fabricmanager`. Its version must be the driver's.";
    const char *manager = facts_text(gpus->facts, "fabric_manager");
    const GpuDetails *outside = outside_fabric(gpus);
    bool has_switches = facts_number(gpus->facts, "pci_switches") > 0;
    if (gpus->details.count && gpus->details.items[0].fabric_state && !outside && !cuda_awaits_fabric(gpus))
        verdict_note(verdict, "Every GPU has joined the NVLink fabric");
    else if (has_switches && !manager)
        judge_absent_fabric_manager(verdict);
    else if (has_switches && text_equal(manager, "disabled"))
        FIND_UNLESS_SERVING(verdict, "Run `systemctl enable --now nvidia-fabricmanager`.",
                            "has NVSwitches, and its Fabric Manager is turned off, so CUDA fails with error 802");
    else if (has_switches && !text_equal(manager, "running"))
        FIND_WARNING(
            verdict,
            "Drover starts it when it installs an image. If that fails, read `journalctl -u nvidia-fabricmanager`.",
            "has NVSwitches, and its Fabric Manager is not running");
    else if (outside && !was_asked_too_soon(gpus, outside))
        FIND_UNLESS_SERVING(verdict,
                            text_format(gpus->arena, "Just after a boot, check again in some minutes. %s", read_log),
                            "has a GPU, %s, that has not joined the NVLink fabric (%s, %s)", outside->bus,
                            outside->fabric_state, text_or(outside->fabric_status, "no status"));
    else if (cuda_awaits_fabric(gpus))
        FIND_UNLESS_SERVING(verdict, read_log, "cannot start CUDA (%s)", facts_text(gpus->facts, "cuda"));
    else if (has_switches)
        verdict_note(verdict, "Fabric Manager is running");
}

static bool has_mig(const Gpus *gpus) {
    FOR_EACH (gpu, gpus->details)
        if (text_equal(gpu->mig, "Enabled"))
            return true;
    return false;
}

// With MIG a process sees one slice, or with no slices nothing, so neither the count nor error 100 tells of CUDA.
static void judge_cuda(Verdict *verdict, const Gpus *gpus) {
    const char *untried = facts_text(gpus->facts, "cuda_untried");
    const char *said = text_or(facts_text(gpus->facts, "cuda"), "no output");
    const char *later = "The test job tries it before the machine gets users' jobs.";
    int64_t status = facts_number(gpus->facts, "cuda_status");
    if (gpus->smi_status != 0 || cuda_awaits_fabric(gpus) || (has_mig(gpus) && strstr(said, "error 100")))
        return;
    TextList words = text_words(gpus->arena, said);
    int64_t count = 0;
    if (untried)
        FIND_WARNING(verdict,
                     text_format(gpus->arena, "%s and check again. %s",
                                 text_equal(untried, "python3") ? "Install python3" : "Run `modprobe nvidia-uvm`",
                                 later),
                     "has not had CUDA tried, since %s",
                     text_equal(untried, "python3") ? "it lacks python3" : "that would load nvidia-uvm");
    else if (status == CUDA_NO_ANSWER || status == TIMED_OUT)
        FIND_WARNING(verdict, text_format(gpus->arena, "Run `nvidia-smi -pm 1` and check again. %s", later),
                     "gave no answer from CUDA in time");
    else if (status > 0 && strstr(said, "cannot be loaded"))
        FIND_WARNING(verdict, "Install the libcuda1 of its driver's version.", "lacks the driver's CUDA library (%s)",
                     said);
    else if (status > 0)
        FIND_UNLESS_SERVING(verdict, "Mend that cause. `dmesg | grep NVRM` may tell more.", "cannot start CUDA (%s)",
                            said);
    else if (status == 0 && !has_mig(gpus) && words.count > 2 &&
             text_to_int(words.items[2], 0, verdict->hardware->gpus - 1, &count))
        FIND_UNLESS_SERVING(verdict, LOOK_FOR_FAULT, "has %d GPUs, but %s", verdict->hardware->gpus, said);
    else if (status == 0)
        verdict_note(verdict, "%s", has_mig(gpus) ? "CUDA starts" : said);
}

static void judge_mig(Verdict *verdict, const Gpus *gpus) {
    TextList unsliced = {0};
    TextList changing = {0};
    int64_t slices = 0;
    for (size_t i = 0; i < gpus->details.count; i++) {
        const GpuDetails *gpu = &gpus->details.items[i];
        if (text_equal(gpu->mig, "Enabled") && gpu->slices == 0)
            text_list_format(gpus->arena, &unsliced, "%zu", i);
        if (gpu->mig && gpu->pending_mig && !text_equal(gpu->mig, gpu->pending_mig))
            text_list_format(gpus->arena, &changing, "%zu", i);
        slices += gpu->slices > 0 ? gpu->slices : 0;
    }
    const char *numbers = text_join(gpus->arena, unsliced, ",");
    if (unsliced.count)
        FIND_UNLESS_SERVING(
            verdict,
            text_format(
                gpus->arena,
                "Make slices with `nvidia-smi mig -i %s -cgi PROFILE -C`, or turn MIG off with `nvidia-smi -i %s -mig 0`.",
                numbers, numbers),
            "has MIG mode on but no slices on GPU %s, which no job could use", numbers);
    if (changing.count)
        FIND_WARNING(verdict, "Reboot it, or reset those GPUs, before a cluster gets it.",
                     "will change the MIG mode of GPU %s at its next reset", text_join(gpus->arena, changing, ","));
    if (slices && !facts_text(gpus->facts, "mig_manager"))
        FIND_WARNING(verdict, "Have a unit make the same slices at each boot, as NVIDIA's nvidia-mig-manager does.",
                     "has %s, which a reboot removes", text_count(gpus->arena, slices, "MIG slice"));
    if (slices)
        verdict_note(verdict, "%s, and nvidia-mig-manager makes them at each boot",
                     text_count(gpus->arena, slices, "slice"));
}

static void judge_rdma(Verdict *verdict, const Gpus *gpus) {
    const char *path = verdict->hardware->gpu_direct;
    TextList ports = facts_all(gpus->facts, "rdma_port");
    if (ports.count && !text_list_has(ports, "ACTIVE"))
        FIND_WARNING(verdict, "Look at `rdma link`, the cables and, for InfiniBand, the subnet manager.",
                     "has RDMA devices, but none of their ports is active");
    if (text_equal(path, "none"))
        FIND_WARNING(
            verdict,
            "Use NVIDIA's open modules on Linux 5.12 or later, which gives DMA-BUF; or install OFED and load nvidia-peermem.",
            "has no GPUDirect RDMA, so traffic between nodes passes through the host's memory");
    if (path)
        verdict_note(verdict, "GPUDirect RDMA through %s", path);
    else if (verdict->hardware->rdma_devices.count)
        verdict_note(verdict, "%s. Whether they reach the GPUs' memory shows once a driver is loaded",
                     text_count(gpus->arena, (int64_t)verdict->hardware->rdma_devices.count, "RDMA device"));
}

static const char *figure(Arena *arena, int value, const char *unit) {
    return value == GPU_NO_DATA ? text_format(arena, "- %s", unit) : text_format(arena, "%d %s", value, unit);
}

static void judge_xids(Verdict *verdict, const Gpus *gpus) {
    TextList lines = facts_quoted(gpus->facts, "xid");
    TextList severe = {0};
    FOR_EACH_TEXT (line, lines) {
        Xid xid;
        if (!xid_parse(gpus->arena, line, &xid) || severe.count == GPU_LIMIT)
            continue;
        const char *event = text_format(gpus->arena, "XID %d on %s", xid.number, xid.bus);
        if (xid_severity(gpus->arena, &xid, NULL) != XID_HARDWARE)
            verdict_note(verdict, "%s since its boot, which is not of a kind that drains a node", event);
        else if (!text_list_has(severe, event))
            text_list_add(gpus->arena, &severe, event);
    }
    if (severe.count)
        FIND_WARNING(verdict, "Reboot it. If the error returns, have the GPU looked at.",
                     "has logged hardware errors since its boot: %s", text_join(gpus->arena, severe, ", "));
}

// With the readers that will watch it in a cluster, so that output which they do not understand shows now.
static void judge_readings(Verdict *verdict, const Gpus *gpus) {
    Arena *arena = gpus->arena;
    TextList complaints = {0};
    GpuList read = smi_parse(arena, facts_quoted(gpus->facts, "smi_query"), &complaints);
    gpu_conditions_apply(arena, facts_quoted(gpus->facts, "smi_remap"), (TextList){0}, read);
    if (gpus->smi_status != 0 || facts_number(gpus->facts, "smi_query_status") < 0)
        return;
    if (complaints.count || (int)read.count != verdict->hardware->gpus)
        FIND_WARNING(
            verdict,
            "If nvidia-smi shows every GPU, send Drover's makers a report from `drover doctor --machine HOST --save FILE`.",
            "gives readings for %zu of its %d GPUs (%s)", read.count, verdict->hardware->gpus,
            complaints.count ? complaints.items[0] : "no complaint");
    FOR_EACH (gpu, read)
        if (gpu->fault)
            FIND_UNLESS_SERVING(verdict, "Reboot it. If the fault stays, have the GPU replaced.",
                                "has a GPU, %s, that %s", text_or(gpu->bus, "of an unknown address"), gpu->fault);
    FOR_EACH (gpu, read)
        verdict_note(verdict, "GPU %d at %s: %s, %s in use, %s, %s", gpu->index, text_or(gpu->bus, "-"),
                     figure(arena, gpu->utilisation, "%"), figure(arena, gpu->memory_used_mib, "MiB"),
                     figure(arena, gpu->temperature, "C"), figure(arena, gpu->power_watts, "W"));
}

static const struct {
    const char *check;
    void (*judge)(Verdict *verdict, const Gpus *gpus);
} CHECKS[] = {
    {"gpus", judge_gpus},         {"driver", judge_driver}, {"secure_boot", judge_secure_boot},
    {"upgrades", judge_upgrades}, {"fabric", judge_fabric}, {"cuda", judge_cuda},
    {"mig", judge_mig},           {"rdma", judge_rdma},     {"xids", judge_xids},
    {"readings", judge_readings},
};

void preflight_judge_gpus(Verdict *verdict) {
    const Facts *facts = verdict->facts;
    const Plan *plan = verdict->exam->plan;
    Gpus gpus = {
        .arena = verdict->exam->arena,
        .facts = facts,
        .cards = facts_number(facts, "pci_gpus"),
        .smi_status = facts_number(facts, "smi_status"),
        .is_loaded = facts_have(facts, "module", "nvidia"),
        .details = smi_details_parse(facts->arena, facts_quoted(facts, "smi_details"), facts_quoted(facts, "smi_list")),
    };
    gpus.has_driver = gpus.is_loaded || gpus.smi_status >= 0 || facts_text(facts, "driver_on_disk");
    bool has_gpus = plan && (plan->name ? plan->gpus > 0 : gpus.cards > 0 || gpus.smi_status >= 0);
    // Half of the facts would give findings that are not true.
    bool is_cut_short = facts_have(facts, "unfinished", "cards") || facts_have(facts, "unfinished", "driver") ||
                        facts_have(facts, "unfinished", "gpus");
    for (size_t i = 0; i < COUNT_OF(CHECKS) && has_gpus && !is_cut_short; i++) {
        verdict->check = CHECKS[i].check;
        CHECKS[i].judge(verdict, &gpus);
    }
}

#include "providers/pool/preflight_judge.h"

#include <string.h>

#include "providers/pool/preflight_saved.h"
#include "providers/pool/preflight_uid.h"
#include "support/scratch.h"

#define GPU "smi: NVIDIA H100 80GB HBM3, 81559, 550.54.15\n"
#define TWO_GPUS "smi_status: 0\n" GPU GPU
#define CUDA_802 "cuda_status: 1\ncuda: CUDA fails with error 802\n"
#define DETAILS "smi_list|GPU 0: H100\nsmi_details|GPU 00000000:18:00.0\n"
#define FABRIC(state, status)                                                                                          \
    DETAILS "smi_details|    Fabric\nsmi_details|        State : " state "\nsmi_details|        Status : " status "\n"
#define MIG(now, next)                                                                                                 \
    DETAILS                                                                                                            \
    "smi_details|    MIG Mode\nsmi_details|        Current : " now "\nsmi_details|        Pending : " next             \
    "\nsmi_details|    ECC Mode\nsmi_details|        Current : Enabled\nsmi_details|        Pending : Enabled\n"
#define READINGS                                                                                                       \
    "smi_query_status: 0\nsmi_query|0, 00000000:18:00.0, GPU-a, 0, 1, 81559, 30, 70, H100\n"                           \
    "smi_query|1, 00000000:19:00.0, GPU-b, 0, 1, 81559, 30, 70, H100\n"

// The first value of a name counts, so a case puts its own facts before these.
static const char HEALTHY[] =
    "connection: 10.0.0.1 50000 10.0.0.7 22\nos_id: debian\nos_name: Debian 13\n"
    "os_release: trixie\nsystemd: yes\nsystem_id: aa\nboot_id: bb\nhostname: gpu1\n"
    "own_name: 10.0.0.7\ncpus: 64\nmemory_kib: 520000000\nrdma: mlx5_0\n"
    "disk: / 90000 5000000 4000000 /\ncgroup2: cpuset cpu memory\nkernel: 6.12.48+deb13-amd64\nclock: 1000000\n";

static const Plan PLAN = {.name = "h100", .cpus = 64, .memory_mib = 524288, .gpus = 2, .gpu_memory_mib = 81920};

static Examination examine(Arena *arena, Machine *machine, const char *first_facts) {
    Facts facts = facts_parse(arena, bytes_of(text_format(arena, "%s\n%s", first_facts, HEALTHY)));
    machine->name = "gpu1";
    machine->hardware = facts_hardware(&facts);
    return (Examination){.arena = arena,
                         .machine = machine,
                         .plan = &PLAN,
                         .facts = facts,
                         .answered_at = 1000000 * (Time)SECOND_MS,
                         .console_boot_id = "console"};
}

// "error:disk warning:names"
static const char *outline(const Examination *examination) {
    TextList words = {0};
    FindingList findings = preflight_judge(examination);
    FOR_EACH (finding, findings)
        text_list_format(examination->arena, &words, "%s:%s", finding->is_error ? "error" : "warning", finding->check);
    return text_join(examination->arena, words, " ");
}

// Whatever is judged is also saved, and must then be judged alike.
static FindingList judge(Arena *arena, Machine *machine, const char *first_facts) {
    Examination examination = examine(arena, machine, first_facts);
    const Examination *replayed = saved_report_read(&(Context){.arena = arena}, saved_report_write(&examination));
    assert_non_null(replayed);
    assert_string_equal(outline(replayed), outline(&examination));
    return preflight_judge(&examination);
}

static void discovers_a_healthy_machine(void **state) {
    Machine machine = {0};
    assert_int_equal(judge(((Context *)*state)->arena, &machine, TWO_GPUS).count, 0);
    assert_int_equal(machine.hardware.gpus, 2);
    assert_string_equal(machine.hardware.gpu_driver, "550.54.15");
    assert_string_equal(machine.hardware.seen_address, "10.0.0.7");
    assert_string_equal(machine.hardware.rdma_devices.items[0], "mlx5_0");
    assert_true(machine.hardware.confines_jobs);
}

static void names_each_fault(void **state) {
    static const struct {
        const char *facts;
        bool is_error;
        const char *fault;
    } CASES[] = {
        {TWO_GPUS "os_id: rocky\nos_name: Rocky 9", true, "gpu1 runs Rocky 9."},
        {TWO_GPUS "clock: 999399", true, "10 minutes behind"},
        {TWO_GPUS "clock: 1000030", false, "30 seconds ahead"},
        {TWO_GPUS "disk: /var/log 0 9000 8000 /var", true, "0 MiB are free in /var/log"},
        {TWO_GPUS "disk: / 90000 9000 3 /", true, "room for 3 more files"},
        {TWO_GPUS "disk: / 2000 0 0 /", false, "only 2000 MiB"},
        {TWO_GPUS "hung_disk: /tmp", true, "no answer from the disk of /tmp"},
        {TWO_GPUS "hung_mount: nfs4 /data", false, "does not answer: nfs4 /data"},
        {"unfinished: gpus", true, "hung while it was asked about: gpus"},
        {TWO_GPUS "slurm_uid: 998", false, "slurm with uid 998"},
        {TWO_GPUS "slurm_uid: 0", true, "root's"},
        {TWO_GPUS "taken_uids: 0 64030", false, "uid 64030 to another user"},
        {TWO_GPUS "swap_uncounted: yes", false, "not confined"},
        {TWO_GPUS "tmp_type: tmpfs", false, "/tmp in memory"},
        {TWO_GPUS "munge_uid_owner: backup", true, "munge's uid"},
        {TWO_GPUS "id_in_range: researcher1 (20001)", true, "researcher1 (20001)"},
        {TWO_GPUS "own_name: 127.0.1.1", false, "to 127.0.1.1"},
        {TWO_GPUS "connection: ::1 1 ::1 22", true, "other nodes cannot reach it"},
        {TWO_GPUS "hostname: $(reboot)", true, "no usable host name"},
        {TWO_GPUS "port: 6818 nc", true, "port 6818 in use by nc"},
        {TWO_GPUS "package: munge\npackage: slurmd\nown_package: munge", true, "did not install: slurmd."},
        {TWO_GPUS "set_up: yes", true, "still set up"},
        {TWO_GPUS "boot_id: console", true, "console's own host"},
        {TWO_GPUS "cpus: 32", true, "32 of the 64 CPUs"},
        {TWO_GPUS "memory_kib: 260000000", true, "MiB of memory"},
        {TWO_GPUS "memlock_kib: 8192", false, "8192 KiB"},
        {TWO_GPUS "cgroup2: pids", false, "not confined"},
        {TWO_GPUS GPU, false, "has 3 GPUs"},
        {"smi_status: 0\n" GPU "smi: [Unknown Error], [N/A], [N/A]", true, "1 of the 2 GPUs"},
        {"smi_status: 0\nsmi: NVIDIA L4, 23034, 550\n" GPU, true, "23034 MiB"},
        {"smi_status: 124", true, "hangs"},
        {"smi_status: 9\nsmi: It has failed", true, "does not work (It has failed)"},
        {"pci_gpus: 2\nsmi_status: 18\nsmi: Driver/library version mismatch", false, "version mismatch"},
        {"pci_gpus: 2\ndriver_on_disk: yes", false, "is not loaded"},
        {"pci_gpus: 2\nmodule: nvidia\ndriver_is_open: yes", false, "no nvidia-smi"},
        {TWO_GPUS "driver_by_installer: yes", false, ".run installer"},
        {TWO_GPUS "pci_switches: 4", false, "no Fabric Manager"},
        {TWO_GPUS "pci_switches: 4\nfabric_manager: stopped", false, "is not running"},
        {TWO_GPUS "pci_switches: 4\nfabric_manager: disabled", true, "turned off"},
        {TWO_GPUS FABRIC("In Progress", "N/A") CUDA_802, true, "0000:18:00, that has not joined"},
        {TWO_GPUS FABRIC("Completed", "Insufficient Resources"), true, "Insufficient Resources"},
        {TWO_GPUS "pci_switches: 6\nfabric_manager: running\n" CUDA_802, true, "error 802"},
        {TWO_GPUS "cuda_status: 1\ncuda: CUDA fails with error 999", true, "error 999"},
        {TWO_GPUS "cuda_status: 0\ncuda: CUDA finds 1 GPU", true, "has 2 GPUs, but CUDA finds 1"},
        {TWO_GPUS "cuda_status: 3", false, "no answer from CUDA"},
        {TWO_GPUS "cuda_untried: python3", false, "lacks python3"},
        {TWO_GPUS "cuda_untried: nvidia_uvm", false, "would load nvidia-uvm"},
        {TWO_GPUS MIG("Enabled", "Enabled") "cuda_status: 1\ncuda: CUDA fails with error 100", true,
         "no slices on GPU 0"},
        {TWO_GPUS MIG("Disabled", "Enabled"), false, "will change the MIG mode"},
        {TWO_GPUS MIG("Enabled", "Enabled") "smi_list|  MIG 1g.10gb Device 0:\ncuda_status: 0\ncuda: CUDA finds 1 GPU",
         false, "1 MIG slice, which a reboot removes"},
        {TWO_GPUS "module: nvidia", false, "no GPUDirect"},
        {TWO_GPUS "module: nvidia\ndriver_is_open: yes\nkernel: 5.4.0-200-generic", false, "no GPUDirect"},
        {TWO_GPUS "rdma_port: DOWN", false, "none of their ports"},
        {TWO_GPUS "xid|[   12.5] NVRM: Xid (PCI:0000:18:00): 79, GPU has fallen off the bus", false,
         "XID 79 on 0000:18:00"},
        {TWO_GPUS "smi_query_status: 0\nsmi_query|Another form", false, "0 of its 2 GPUs (Another form)"},
        {TWO_GPUS READINGS "smi_remap|00000000:19:00.0, No, Yes", true, "0000:19:00, that failed to remap"},
        {"pci_gpus: 2", false, "no NVIDIA driver"},
        {"pci_gpus: 0", true, "0 of the 2 GPUs"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        FindingList findings = judge(((Context *)*state)->arena, &(Machine){0}, CASES[i].facts);
        if (findings.count != 1)
            fail_msg("%zu findings in place of: %s", findings.count, CASES[i].fault);
        if (!strstr(findings.items[0].fault, CASES[i].fault))
            assert_string_equal(findings.items[0].fault, CASES[i].fault);
        assert_int_equal(findings.items[0].is_error, CASES[i].is_error);
    }
}

static void a_cluster_may_use_its_ports_and_ids(void **state) {
    const char *facts = TWO_GPUS "set_up: yes\nport: 6818 slurmd\nid_in_range: researcher1 (20001)";
    assert_int_equal(judge(((Context *)*state)->arena, &(Machine){.node_id = 1}, facts).count, 0);
}

static void the_image_decides_what_will_be_mended(void **state) {
    static const struct {
        const char *facts;
        const char *package; // NULL for an image without a driver
        const char *outline;
    } CASES[] = {
        {"pci_gpus: 2\npci_switches: 4", "nvidia-fabricmanager", "warning:driver warning:fabric"},
        {"pci_gpus: 2\npci_switches: 4", "nvidia-smi", "error:fabric warning:driver"},
        {"pci_gpus: 2", NULL, "error:driver"},
        {TWO_GPUS "os_release: forky", NULL, "error:image"},
        {"pci_gpus: 2\nsigned_modules_only: yes", "nvidia-smi", "error:secure_boot warning:driver"},
        {"pci_gpus: 2\nsigned_modules_only: yes\ndkms_key: enrolled", "nvidia-smi", "warning:driver"},
        {"pci_gpus: 2\nsigned_modules_only: yes\nos_id: ubuntu", "linux-modules-nvidia-580",
         "warning:driver warning:secure_boot"},
        {TWO_GPUS "swap_kib: 8000000", NULL, ""},
        {TWO_GPUS "swap_kib: 8000000\ncgroup2: pids", NULL, "warning:cgroups warning:swap"},
        {TWO_GPUS "upgraded_unattended: libcuda1", NULL, ""},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Machine machine = {0};
        Image image = {.name = "v1",
                       .release = "trixie",
                       .gpu = CASES[i].package,
                       .packages = text_words(ctx->arena, CASES[i].package)};
        Examination examination = examine(ctx->arena, &machine, CASES[i].facts);
        examination.image = &image;
        assert_string_equal(outline(&examination), CASES[i].outline);
        assert_string_equal(outline(saved_report_read(ctx, saved_report_write(&examination))), CASES[i].outline);
    }
}

static void a_gpu_fault_stops_no_operation_of_a_running_cluster(void **state) {
    Machine machine = {.node_id = 1};
    Examination examination =
        examine(((Context *)*state)->arena, &machine,
                TWO_GPUS "set_up: yes\nupgraded_unattended: libcuda1\n" FABRIC("In Progress", "N/A") CUDA_802);
    assert_string_equal(outline(&examination), "warning:upgrades warning:fabric");
}

static void cuda_outweighs_the_fabric_state_of_a_gpu_that_was_just_started(void **state) {
    Machine machine = {0};
    Examination examination =
        examine(((Context *)*state)->arena, &machine,
                TWO_GPUS FABRIC("In Progress", "N/A") "smi_details|    Persistence Mode : Disabled\n"
                                                      "cuda_status: 0\ncuda: CUDA finds 2 GPUs");
    assert_null(strstr(outline(&examination), "fabric"));
}

static void names_the_gpu_direct_path(void **state) {
    Machine machine = {0};
    Arena *arena = ((Context *)*state)->arena;
    assert_int_equal(judge(arena, &machine, TWO_GPUS "module: nvidia\ndriver_is_open: yes").count, 0);
    assert_string_equal(machine.hardware.gpu_direct, "DMA-BUF");
    assert_int_equal(judge(arena, &machine, TWO_GPUS "module: nvidia\nmodule: nvidia_peermem").count, 0);
    assert_string_equal(machine.hardware.gpu_direct, "nvidia-peermem");
    judge(arena, &machine, "pci_gpus: 2");
    assert_null(machine.hardware.gpu_direct);
}

static void a_cluster_agrees_on_a_uid(void **state) {
    static const struct {
        const char *controller;
        const char *worker;
        int64_t uid;
        const char *outline; // of the worker
    } CASES[] = {
        {"", "", 64030, ""},
        {"taken_uids: 64030", "taken_uids: 0 64032", 64033, ""},
        {"", "slurm_uid: 998", 998, ""},
        {"slurm_uid: 998", "taken_uids: 64030", 998, ""},
        {"slurm_uid: 998", "taken_uids: 0 998", 998, "error:uids"},
        {"slurm_uid: 64030", "slurm_uid: 998", 64030, "error:uids"},
    };
    Arena *arena = ((Context *)*state)->arena;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Machine machine = {.node_id = 1};
        Examination worker = examine(arena, &machine, text_format(arena, TWO_GPUS "%s", CASES[i].worker));
        worker.slurm_uid = uid_choose((Facts[]){facts_parse(arena, bytes_of(CASES[i].controller)), worker.facts}, 2);
        assert_int_equal(worker.slurm_uid, CASES[i].uid);
        assert_string_equal(outline(&worker), CASES[i].outline);
    }
}

static void a_saved_report_names_nobody(void **state) {
    const char *facts =
        "connection: 2001:db8::5ec 50000 10.99.0.7 22\nhostname: secret-host\nown_name: 10.99.0.7\nsystem_id: secret\n"
        "boot_id: secret\nknown_as: secret\nexport: /secret\nforeign_folder: /secret\nsome_new_fact: secret\nnew_tool|secret\n"
        "disk: /var/lib 9000 9000 9000 /secret\nhung_mount: nfs /secret\nid_in_range: secret (20001)\nmunge_uid_owner: secret\n"
        "unpackaged: /opt/slurm-secret/sbin/slurmd\nport: 6818 secret\nrdma: ibx5ec5ec5ec5ec5ec0\ncuda: /home/secret/libcuda.so: no\n"
        "xid|[1.0] NVRM: Xid (PCI:0000:18:00): 13, pid=99099, name=secret.py, Graphics Exception\n"
        "smi_list|GPU 0: H100 (UUID: GPU-5ec5ec5e-1111-2222-3333-444444444444)\n"
        "smi_details|    GPU UUID : GPU-5ec5ec5e-1111-2222-3333-444444444444\nsmi_details|    Serial Number : 99099\n"
        "smi_details|        Chassis Serial Number : 99099\nsmi_details|    GPU PDI : 0x5ec\nsmi_details|        GPU Fabric GUID : 0x5ec\n";
    Machine machine = {.node_address = "10.99.0.8"};
    Examination examination = examine(((Context *)*state)->arena, &machine, facts);
    examination.twin = "secret";
    const char *saved = saved_report_write(&examination).data;
    const char *traces[] = {"secret", "5ec", "10.99.", "99099", "gpu1", "h100"};
    for (size_t i = 0; i < COUNT_OF(traces); i++)
        if (strstr(saved, traces[i]))
            fail_msg("%s is in: %s", traces[i], saved);
    const char *uuid = strstr(saved, "GPU-0");
    assert_non_null(strstr(uuid + 1, text_slice(examination.arena, uuid, strcspn(uuid, ")"))));
    assert_non_null(strstr(saved, "Graphics Exception"));
}

static void bounds_what_a_machine_sends(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    const char *sent = text_format(arena, "os_name: \xff%0900d\ncpus: 99999999999\nrdma: a;b\nos_release: \x1b[2J", 0);
    Facts facts = facts_parse(arena, bytes_of(sent));
    MachineHardware hardware = facts_hardware(&facts);
    assert_int_equal(strlen(hardware.os_name), 200);
    assert_int_equal(hardware.cpus, 0);
    assert_int_equal(hardware.gpus, -1);
    assert_int_equal(hardware.rdma_devices.count, 0);
    assert_null(hardware.os_release);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(discovers_a_healthy_machine),
        SCRATCH_TEST(names_each_fault),
        SCRATCH_TEST(a_cluster_may_use_its_ports_and_ids),
        SCRATCH_TEST(the_image_decides_what_will_be_mended),
        SCRATCH_TEST(a_gpu_fault_stops_no_operation_of_a_running_cluster),
        SCRATCH_TEST(cuda_outweighs_the_fabric_state_of_a_gpu_that_was_just_started),
        SCRATCH_TEST(names_the_gpu_direct_path),
        SCRATCH_TEST(a_cluster_agrees_on_a_uid),
        SCRATCH_TEST(a_saved_report_names_nobody),
        SCRATCH_TEST(bounds_what_a_machine_sends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "providers/pool/preflight_judge.h"

#include <string.h>

#include "support/scratch.h"

#define GPU "smi: NVIDIA H100 80GB HBM3, 81559, 550.54.15\n"
#define TWO_GPUS "smi_status: 0\n" GPU GPU

// The first value of a name counts, so a case puts its own facts before these.
static const char HEALTHY[] = "connection: 10.0.0.1 50000 10.0.0.7 22\nos_id: debian\nos_name: Debian 13\n"
                              "os_release: trixie\nsystemd: yes\nsystem_id: aa\nboot_id: bb\nhostname: gpu1\n"
                              "own_name: 10.0.0.7\ncpus: 64\nmemory_kib: 520000000\nrdma: mlx5_0\n"
                              "disk: / 90000 5000000 4000000 /\ncgroup2: cpuset cpu memory\nclock: 1000000\n";

static const Plan PLAN = {.name = "h100", .cpus = 64, .memory_mib = 524288, .gpus = 2, .gpu_memory_mib = 81920};

static FindingList judge(Arena *arena, Machine *machine, const char *first_facts) {
    Facts facts = facts_parse(arena, bytes_of(text_format(arena, "%s\n%s", first_facts, HEALTHY)));
    machine->name = "gpu1";
    machine->hardware = facts_hardware(&facts);
    return preflight_judge(&(Examination){.arena = arena,
                                          .machine = machine,
                                          .plan = &PLAN,
                                          .facts = facts,
                                          .answered_at = 1000000 * (Time)SECOND_MS,
                                          .console_boot_id = "console"});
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
        {TWO_GPUS "slurm_uid: 998", true, "slurm with uid 998"},
        {TWO_GPUS "slurm_uid_owner: backup", true, "to the user backup"},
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
        {"smi_status: 18\nsmi: Driver/library version mismatch", true, "version mismatch"},
        {"pci_gpus: 2", false, "no NVIDIA driver"},
        {"pci_gpus: 0", true, "0 of the 2 GPUs"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        FindingList findings = judge(((Context *)*state)->arena, &(Machine){0}, CASES[i].facts);
        assert_int_equal(findings.count, 1);
        if (!strstr(findings.items[0].fault, CASES[i].fault))
            assert_string_equal(findings.items[0].fault, CASES[i].fault);
        assert_int_equal(findings.items[0].is_error, CASES[i].is_error);
    }
}

static void a_cluster_may_use_its_ports_and_ids(void **state) {
    const char *facts = TWO_GPUS "set_up: yes\nport: 6818 slurmd\nid_in_range: researcher1 (20001)";
    assert_int_equal(judge(((Context *)*state)->arena, &(Machine){.node_id = 1}, facts).count, 0);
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
        SCRATCH_TEST(bounds_what_a_machine_sends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

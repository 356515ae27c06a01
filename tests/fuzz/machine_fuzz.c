// What a machine says before it is used: preflight's facts, a saved report of them, ssh's complaints, and `slurmd -C`.
#include "providers/pool/preflight_saved.h"
#include "slurm/hardware.h"
#include "support/fuzz.h"

static const Plan PLAN = {.name = "h100", .cpus = 64, .memory_mib = 524288, .gpus = 2, .gpu_memory_mib = 81920};

// These reach slurm.conf, the hosts file and the firewall of other machines.
static void check_hardware(const MachineHardware *hardware) {
    const char *words[] = {hardware->system_id,    hardware->hostname,        hardware->os_release,
                           hardware->seen_address, hardware->console_address, hardware->gpu_driver};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        CHECK(has_only(words[i], ALPHANUMERIC "._-:"));
    for (size_t i = 0; i < hardware->rdma_devices.count; i++)
        CHECK(has_only(hardware->rdma_devices.items[i], ALPHANUMERIC "._-"));
    CHECK(is_text(hardware->os_name) && is_text(hardware->gpu_model));
    CHECK(hardware->cpus >= 0 && hardware->memory_mib >= 0 && hardware->gpus >= -1);
}

static void check_finding(Finding finding) {
    CHECK(!text_is_empty(finding.fault) && is_text(finding.fault) && is_text(finding.fix));
}

static void check_verdict(const Examination *examination) {
    FindingList findings = preflight_judge(examination);
    for (size_t i = 0; i < findings.count; i++) {
        check_finding(findings.items[i]);
        CHECK(i == 0 || findings.items[i - 1].is_error >= findings.items[i].is_error);
    }
}

void fuzz(Context *ctx, Bytes input) {
    Facts facts = facts_parse(ctx->arena, input);
    Machine machine = {.name = "gpu1", .ssh = {"192.0.2.7", 22, "root", NULL, NULL}};
    machine.hardware = facts_hardware(&facts);
    check_hardware(&machine.hardware);
    Examination examination = {
        .arena = ctx->arena, .machine = &machine, .plan = &PLAN, .facts = facts, .answered_at = DAY_MS};
    check_verdict(&examination);
    Context quiet = {.arena = ctx->arena};
    const Examination *saved = saved_report_read(&quiet, input);
    CHECK(saved ? !failed(&quiet) : is_text(quiet.error.message));
    if (saved)
        check_verdict(saved);
    if (facts_number(&facts, "clock") >= 0)
        CHECK(saved_report_read(&quiet, saved_report_write(&examination)));
    check_finding(preflight_judge_silence(ctx->arena, &machine, input, false));

    const char *counts = slurm_hardware_from_report(ctx->arena, text_slice(ctx->arena, input.data, input.size));
    CHECK(has_only(counts, ALPHANUMERIC "= "));
    CHECK(!counts || text_equal(slurm_hardware_from_report(ctx->arena, counts), counts));
}

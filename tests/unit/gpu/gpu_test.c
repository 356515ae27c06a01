#include "support/scratch.h"

#include "gpu/dcgm.h"
#include "gpu/smi.h"
#include "gpu/xid.h"

static void reads_nvidia_smi_with_gaps_and_complaints(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    TextList complaints = {0};
    GpuList gpus = smi_parse(
        arena,
        text_split(
            arena,
            "0, 00000000:3B:00.0, GPU-a, 97, 70000, 81559, 61, 652.50, NVIDIA H100, rev 2\n"
            "Unable to determine the device handle for GPU0000:5D:00.0: Unknown Error\n"
            "2, 00000000:9B:00.0, GPU-c, [N/A], [Not Supported], 81559, [GPU requires reset], [Unknown Error], H100\n"
            "999, 0:0:0, x, 1, 1, 1, 1, 1, x\n",
            '\n'),
        &complaints);
    assert_int_equal(gpus.count, 2);
    assert_int_equal(complaints.count, 2);
    assert_string_equal(gpus.items[0].bus, "0000:3b:00");
    assert_string_equal(gpus.items[0].model, "NVIDIA H100, rev 2");
    assert_int_equal(gpus.items[0].power_watts, 653);
    assert_null(gpus.items[0].fault);
    assert_int_equal(gpus.items[1].utilisation, GPU_NO_DATA);
    assert_int_equal(gpus.items[1].memory_used_mib, GPU_NO_DATA);
    assert_string_equal(gpus.items[1].fault, "requires a reset");
}

static void reads_the_exporter_with_mig_and_old_labels(void **state) {
    GpuList gpus = dcgm_parse(
        ((Context *)*state)->arena,
        "# HELP DCGM_FI_DEV_GPU_UTIL GPU utilization {in %}.\n"
        "DCGM_FI_DEV_GPU_UTIL{gpu=\"0\",UUID=\"GPU-a\",pod=\"a\\\"},b\",modelName=\"H100\"} 42\n"
        "DCGM_FI_DEV_FB_USED{gpu=\"0\",pod=\"a\"} 1000\nDCGM_FI_DEV_FB_USED{gpu=\"0\",pod=\"b\"} 1000\n"
        "DCGM_FI_DEV_FB_FREE{gpu=\"0\"} 8e+04\nDCGM_FI_DEV_FB_RESERVED{gpu=\"0\",modelName=\"H100\"} 559\n"
        "DCGM_FI_DEV_XID_ERRORS{gpu=\"0\"} 31\n"
        "DCGM_FI_DEV_FB_USED{gpu=\"1\",GPU_I_ID=\"3\"} 10\nDCGM_FI_DEV_FB_USED{gpu=\"1\",GPU_I_ID=\"4\"} 20\n"
        "DCGM_FI_DEV_GPU_TEMP{gpu=\"1\"} 9223372036854775794\n"
        "DCGM_FI_DEV_ROW_REMAP_FAILURE{gpu=\"1\",pci_bus_id=\"00000000:5D:00.0\"} 1\nDCGM_FI_DEV_GPU_UTIL{gpu=\"2");
    assert_int_equal(gpus.count, 2);
    assert_int_equal(gpus.items[0].utilisation, 42);
    assert_int_equal(gpus.items[0].memory_total_mib, 81559);
    assert_string_equal(gpus.items[0].model, "H100");
    assert_null(gpus.items[0].bus);
    assert_null(gpus.items[0].fault);
    assert_int_equal(gpus.items[1].memory_used_mib, 30);
    assert_int_equal(gpus.items[1].utilisation, GPU_NO_DATA);
    assert_int_equal(gpus.items[1].temperature, GPU_NO_DATA);
    assert_string_equal(gpus.items[1].bus, "0000:5d:00");
    assert_non_null(gpus.items[1].fault);
}

static XidSeverity severity_of(Arena *arena, const char *rest, const char *also_hardware) {
    Xid xid;
    assert_true(xid_parse(arena, text_format(arena, "[   12.000034] NVRM: Xid (%s", rest), &xid));
    assert_string_equal(xid.bus, "0000:3b:00");
    assert_int_equal(xid.uptime_us, 12000034);
    return xid_severity(arena, &xid, also_hardware);
}

static void judges_xids(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    assert_int_equal(severity_of(arena, "PCI:0000:3b:00): 79, pid='<unknown>', name=<unknown>, GPU has fallen", NULL),
                     XID_HARDWARE);
    assert_int_equal(severity_of(arena, "0000:3B:00): 31, Ch 0000003b", NULL), XID_APPLICATION);
    assert_int_equal(severity_of(arena, "PCI:0000:3b:00 GPU-I:05): 94, pid=7", NULL), XID_WARNING);
    assert_int_equal(severity_of(arena, "PCI:0000:3b:00): 109, pid=7", "10"), XID_WARNING);
    assert_int_equal(severity_of(arena, "PCI:0000:3b:00): 109, pid=7", "8, 109"), XID_HARDWARE);
    assert_int_equal(
        severity_of(arena, "PCI:0000:3b:00): 154, changed from 0x0 (None) to 0x1 (GPU Reset Required)", NULL),
        XID_HARDWARE);
    assert_int_equal(
        severity_of(arena, "PCI:0000:3b:00): 154, changed from 0x1 (GPU Reset Required) to 0x0 (None)", NULL),
        XID_WARNING);
}

static void knows_the_xids_that_need_a_reset(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    static const int NUMBERS[] = {46, 110, 136, 143, 155, 156, 158};
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++)
        assert_int_equal(severity_of(arena, text_format(arena, "PCI:0000:3b:00): %d, x", NUMBERS[i]), NULL),
                         XID_HARDWARE);
    static const struct {
        const char *text;
        XidSeverity severity;
    } LINKS[] = {
        {"NETIR_LINK_EVT  Fatal   XC0 i0 Link 08 (0x004505c6 0x00000000)", XID_HARDWARE},
        {"RLW_REMAP Nonfatal XC0 i0 Link 00 (0x00000004 0x00000001)", XID_WARNING},
        {"pid=7, name=a Fatal b, SAW_MVB Nonfatal XC0 i0 Link 00", XID_WARNING},
        {"pid=7, name=a Nonfatal b, SAW_MVB Fatal XC0 i0 Link 00", XID_HARDWARE},
    };
    for (int number = 144; number <= 150; number++)
        for (size_t i = 0; i < COUNT_OF(LINKS); i++)
            assert_int_equal(
                severity_of(arena, text_format(arena, "PCI:0000:3b:00): %d, %s", number, LINKS[i].text), NULL),
                LINKS[i].severity);
}

static void judges_an_nvswitch_by_the_word_fatal(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    static const char *const TEXTS[] = {"Fatal, Link 30 LTSSM Fault Up", "Non-fatal, Link 32 egress error (First)",
                                        "Correctable, Link 02 ECC error", "Severity 1 Engine instance 30"};
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
        Xid xid;
        assert_true(xid_parse(
            arena, text_format(arena, "[  9.5] nvidia-nvswitch3: SXid (PCI:0000:05:00.0): 20034, %s", TEXTS[i]), &xid));
        assert_string_equal(xid.bus, "0000:05:00");
        assert_int_equal(xid_severity(arena, &xid, NULL), i == 0 ? XID_HARDWARE : XID_WARNING);
    }
}

static void reads_past_the_caller_that_some_kernels_name(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    assert_true(xid_parse(arena, "[    1.0] [  T123] NVRM: Xid (PCI:0000:3b:00): 79, x", &(Xid){0}));
    assert_true(xid_parse(arena, "[    1.0][    C7] NVRM: Xid (PCI:0000:3b:00): 79, x", &(Xid){0}));
}

static void takes_no_xid_from_another_message(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    const char *const lines[] = {"", "[1.0] a[7]: segfault in [1.0] NVRM: Xid (0000:3b:00): 79, x", "[1.0] NVRM: Xid (",
                                 "[nan] NVRM: Xid (0000:3b:00): 79"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_false(xid_parse(arena, lines[i], &(Xid){0}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_nvidia_smi_with_gaps_and_complaints),
        SCRATCH_TEST(reads_the_exporter_with_mig_and_old_labels),
        SCRATCH_TEST(judges_xids),
        SCRATCH_TEST(knows_the_xids_that_need_a_reset),
        SCRATCH_TEST(judges_an_nvswitch_by_the_word_fatal),
        SCRATCH_TEST(reads_past_the_caller_that_some_kernels_name),
        SCRATCH_TEST(takes_no_xid_from_another_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "providers/pool/preflight_facts.h"

#include <string.h>

#include "base/unicode.h"
#include "model/machines/machine_address.h"

enum {
    FACT_LIMIT = 1000,
    QUOTE_LIMIT = 16000,
    QUOTE_LENGTH_LIMIT = 400,
    VALUE_LIMIT = 200,
    CPU_LIMIT = 65535,
};

static const int64_t NUMBER_LIMIT = INT64_C(1) << 48;

static const char *cut(Arena *arena, const char *text, size_t limit) {
    return unicode_scrub(arena, (Bytes){text, strnlen(text, limit)});
}

Facts facts_parse(Arena *arena, Bytes output) {
    Facts facts = {.arena = arena};
    TextList lines = text_split(arena, unicode_scrub(arena, output), '\n');
    FOR_EACH_TEXT (line, lines) {
        size_t length = strspn(line, "abcdefghijklmnopqrstuvwxyz0123456789_");
        const char *rest = line + length;
        if (!length || unicode_has_control(line))
            continue;
        if (text_starts_with(rest, ": ") && facts.lines.count < FACT_LIMIT)
            *LIST_PUSH(arena, &facts.lines) =
                (Fact){text_slice(arena, line, length), text_trim(arena, cut(arena, rest + 2, VALUE_LIMIT))};
        else if (*rest == '|' && facts.quotes.count < QUOTE_LIMIT)
            *LIST_PUSH(arena, &facts.quotes) =
                (Fact){text_slice(arena, line, length), cut(arena, rest + 1, QUOTE_LENGTH_LIMIT)};
    }
    return facts;
}

static TextList values_in(Arena *arena, FactList list, const char *name) {
    TextList values = {0};
    FOR_EACH (fact, list)
        if (text_equal(fact->name, name) && *fact->value)
            text_list_add(arena, &values, fact->value);
    return values;
}

TextList facts_all(const Facts *facts, const char *name) {
    return values_in(facts->arena, facts->lines, name);
}

TextList facts_quoted(const Facts *facts, const char *name) {
    return values_in(facts->arena, facts->quotes, name);
}

bool facts_have(const Facts *facts, const char *name, const char *value) {
    return text_list_has(facts_all(facts, name), value);
}

const char *facts_text(const Facts *facts, const char *name) {
    TextList values = facts_all(facts, name);
    return values.count ? values.items[0] : NULL;
}

int64_t facts_number(const Facts *facts, const char *name) {
    int64_t value = 0;
    return text_to_int(facts_text(facts, name), 0, NUMBER_LIMIT, &value) ? value : -1;
}

static const char *word_or_null(const char *text) {
    return !text_is_empty(text) && address_is_word(text) ? text : NULL;
}

static void read_connection(const Facts *facts, MachineHardware *hardware) {
    TextList words = text_words(facts->arena, facts_text(facts, "connection"));
    if (words.count != 4)
        return;
    hardware->console_address = address_as_ip(facts->arena, words.items[0]);
    hardware->seen_address = address_as_ip(facts->arena, words.items[2]);
}

// Each line of nvidia-smi is "NAME, MEMORY, DRIVER". Without it, only the PCI bus can say that there are none.
static void read_gpus(const Facts *facts, MachineHardware *hardware) {
    if (facts_number(facts, "smi_status") != 0) {
        hardware->gpus = facts_number(facts, "pci_gpus") == 0 && !facts_text(facts, "smi_status") ? 0 : -1;
        return;
    }
    TextList lines = facts_all(facts, "smi");
    FOR_EACH_TEXT (line, lines) {
        TextList cells = text_split(facts->arena, line, ',');
        int64_t memory = 0;
        if (cells.count != 3 || *cells.items[0] == '[' || hardware->gpus++)
            continue;
        hardware->gpu_model = cells.items[0];
        hardware->gpu_driver = word_or_null(text_trim(facts->arena, cells.items[2]));
        if (text_to_int(text_trim(facts->arena, cells.items[1]), 1, INT32_MAX, &memory))
            hardware->gpu_memory_mib = (int)memory;
    }
}

static bool kernel_has_dma_buf(const Facts *facts) {
    const char *release = facts_text(facts, "kernel");
    return release && strverscmp(release, "5.12") >= 0;
}

// NCCL takes DMA-BUF where there are both. nvidia-peermem loads only where the RDMA drivers have OFED's interface for
// it.
static const char *gpu_direct_path(const Facts *facts) {
    if (!facts_text(facts, "rdma") || !facts_have(facts, "module", "nvidia"))
        return NULL;
    if (facts_text(facts, "driver_is_open") && kernel_has_dma_buf(facts))
        return "DMA-BUF";
    bool has_peer_memory = facts_have(facts, "module", "nvidia_peermem") || facts_have(facts, "module", "nv_peer_mem");
    return has_peer_memory ? "nvidia-peermem" : "none";
}

MachineHardware facts_hardware(const Facts *facts) {
    int64_t cpus = facts_number(facts, "cpus");
    int64_t uid = facts_number(facts, "slurm_uid");
    TextList controllers = text_words(facts->arena, facts_text(facts, "cgroup2"));
    MachineHardware hardware = {
        .system_id = word_or_null(facts_text(facts, "system_id")),
        .hostname = word_or_null(facts_text(facts, "hostname")),
        .os_name = facts_text(facts, "os_name"),
        .os_release = word_or_null(facts_text(facts, "os_release")),
        .cpus = cpus > 0 && cpus <= CPU_LIMIT ? (int)cpus : 0,
        .memory_mib = facts_number(facts, "memory_kib") / 1024,
        .confines_jobs = text_list_has(controllers, "cpuset") && text_list_has(controllers, "memory") &&
                         !facts_text(facts, "swap_uncounted"),
        .gpu_direct = gpu_direct_path(facts),
        .slurm_uid = uid > 0 && uid <= INT32_MAX ? uid : 0,
    };
    TextList devices = facts_all(facts, "rdma");
    FOR_EACH_TEXT (device, devices)
        if (address_is_word(device))
            text_list_add(facts->arena, &hardware.rdma_devices, device);
    read_connection(facts, &hardware);
    read_gpus(facts, &hardware);
    return hardware;
}

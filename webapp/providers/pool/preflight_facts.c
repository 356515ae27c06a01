#include "providers/pool/preflight_facts.h"

#include <string.h>

#include "base/unicode.h"
#include "model/machines/machine_address.h"

enum {
    FACT_LIMIT = 400,
    VALUE_LIMIT = 200,
    CPU_LIMIT = 65535,
};

static const int64_t NUMBER_LIMIT = INT64_C(1) << 48;

Facts facts_parse(Arena *arena, Bytes output) {
    Facts facts = {.arena = arena};
    TextList lines = text_split(arena, unicode_scrub(arena, output), '\n');
    for (size_t i = 0; i < lines.count && facts.lines.count < FACT_LIMIT; i++) {
        const char *colon = strstr(lines.items[i], ": ");
        if (!colon || unicode_has_control(lines.items[i]))
            continue;
        const char *value = unicode_scrub(arena, (Bytes){colon + 2, strnlen(colon + 2, VALUE_LIMIT)});
        *LIST_PUSH(arena, &facts.lines) =
            (Fact){text_slice(arena, lines.items[i], (size_t)(colon - lines.items[i])), text_trim(arena, value)};
    }
    return facts;
}

TextList facts_all(const Facts *facts, const char *name) {
    TextList values = {0};
    for (size_t i = 0; i < facts->lines.count; i++)
        if (text_equal(facts->lines.items[i].name, name) && *facts->lines.items[i].value)
            text_list_add(facts->arena, &values, facts->lines.items[i].value);
    return values;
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

MachineHardware facts_hardware(const Facts *facts) {
    int64_t cpus = facts_number(facts, "cpus");
    TextList controllers = text_words(facts->arena, facts_text(facts, "cgroup2"));
    MachineHardware hardware = {
        .system_id = word_or_null(facts_text(facts, "system_id")),
        .hostname = word_or_null(facts_text(facts, "hostname")),
        .os_name = facts_text(facts, "os_name"),
        .os_release = word_or_null(facts_text(facts, "os_release")),
        .cpus = cpus > 0 && cpus <= CPU_LIMIT ? (int)cpus : 0,
        .memory_mib = facts_number(facts, "memory_kib") / 1024,
        .confines_jobs = text_list_has(controllers, "cpuset") && text_list_has(controllers, "memory"),
    };
    TextList devices = facts_all(facts, "rdma");
    FOR_EACH_TEXT (device, devices)
        if (address_is_word(device))
            text_list_add(facts->arena, &hardware.rdma_devices, device);
    read_connection(facts, &hardware);
    read_gpus(facts, &hardware);
    return hardware;
}

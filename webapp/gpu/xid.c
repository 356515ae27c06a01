#include "gpu/xid.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "base/unicode.h"
#include "gpu/gpu.h"

enum {
    TEXT_BYTES = 300,
    MOST_SXID = 99999,
    FIRST_NVLINK = 144,
    LAST_NVLINK = 150,
    RECOVERY_ACTION = 154
};

typedef struct {
    int number;
    XidSeverity severity;
    const char *meaning;
} KnownXid;

static const KnownXid KNOWN[] = {
    {13, XID_APPLICATION, "Graphics engine exception"},
    {31, XID_APPLICATION, "GPU memory page fault"},
    {43, XID_APPLICATION, "GPU stopped processing"},
    {45, XID_APPLICATION, "Clean-up after an earlier error"},
    {46, XID_HARDWARE, "GPU timed out"},
    {48, XID_HARDWARE, "Double-bit memory error"},
    {62, XID_HARDWARE, "Internal microcontroller halted"},
    {63, XID_WARNING, "A memory row or page was retired"},
    {64, XID_HARDWARE, "A memory row or page could not be retired"},
    {68, XID_APPLICATION, "Video decoder exception"},
    {74, XID_HARDWARE, "NVLink error"},
    {79, XID_HARDWARE, "GPU has fallen off the bus"},
    {92, XID_WARNING, "High rate of single-bit memory errors"},
    {94, XID_WARNING, "Contained memory error"},
    {95, XID_HARDWARE, "Uncontained memory error"},
    {109, XID_WARNING, "Context switch timed out"}, // NVIDIA's sources disagree on it, so a setting decides
    {110, XID_HARDWARE, "Security fault"},
    {119, XID_HARDWARE, "GSP did not answer"},
    {120, XID_HARDWARE, "GSP error"},
    {136, XID_HARDWARE, "NVLink training failed"},
    {140, XID_HARDWARE, "Unrecovered memory error"},
    {143, XID_HARDWARE, "GPU could not initialise"},
    {RECOVERY_ACTION, XID_WARNING, "The driver names a recovery action"},
    {155, XID_HARDWARE, "NVLink was taken down"},
    {156, XID_HARDWARE, "A part of the GPU was retired"},
    {158, XID_HARDWARE, "Fatal timeout"},
};

static const KnownXid *known(int number) {
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++)
        if (KNOWN[i].number == number)
            return &KNOWN[i];
    return NULL;
}

// Past "] NVRM: Xid (" or "] nvidia-nvswitch0: SXid (", or NULL. The mark must follow the stamp directly: a process's
// name, which users choose, appears in other kernel messages. Some kernels add the caller, as "[  T123]".
static char *past_mark(char *at, bool *is_switch) {
    static const char GPU[] = "] NVRM: Xid (", SWITCH[] = "] nvidia-nvswitch", SWITCH_END[] = ": SXid (";
    if (text_starts_with(at, "] [") || text_starts_with(at, "]["))
        at += 1 + strspn(at + 1, "[ TC0123456789");
    *is_switch = text_starts_with(at, SWITCH);
    if (!*is_switch)
        return text_starts_with(at, GPU) ? at + strlen(GPU) : NULL;
    at += strlen(SWITCH);
    at += strspn(at, "0123456789");
    return text_starts_with(at, SWITCH_END) ? at + strlen(SWITCH_END) : NULL;
}

bool xid_parse(Arena *arena, const char *line, Xid *xid) {
    static const double MOST_SECONDS = 1e10;
    if (*line != '[')
        return false;
    char *at;
    bool is_switch = false;
    double seconds = strtod(line + 1, &at);
    at = seconds >= 0 && seconds < MOST_SECONDS ? past_mark(at, &is_switch) : NULL;
    if (!at)
        return false;
    at += text_starts_with(at, "PCI:") ? strlen("PCI:") : 0;
    const char *bus = gpu_bus(arena, text_slice(arena, at, strcspn(at, " )")));
    at = strstr(at, "): ");
    long number = bus && at ? strtol(at + strlen("): "), &at, 10) : 0;
    if (number < 1 || number > MOST_SXID || is_switch != (number >= SXID_FIRST))
        return false;
    at += strspn(at, ", ");
    *xid = (Xid){(int)number, bus, (int64_t)(seconds * 1e6 + 0.5),
                 unicode_scrub(arena, (Bytes){at, strnlen(at, TEXT_BYTES)})};
    return true;
}

static bool is_of_nvlink(int number) {
    return number >= FIRST_NVLINK && number <= LAST_NVLINK;
}

// These numbers come both as a fault and as a mere note, and their text tells which.
static const char *const FATAL_BY_TEXT[] = {
    // "pid=1, name=a, NETIR_LINK_EVT Fatal XC0 i0 Link 08 (...)": after the last comma, as a process may have any name.
    "(14[4-9]|150),.*\\sFatal\\s[^,]*$",
    // "GPU recovery action changed from 0x0 (None) to 0x2 (Node Reboot Required)"
    "154,.*\\sto\\s0x([^0]|0\\S)",
    // An NVSwitch's.
    "[0-9]{5},\\s*Fatal",
};

const char *xid_hardware_pattern(Arena *arena, const char *also_hardware) {
    TextList listed = text_words(arena, text_join(arena, text_split(arena, also_hardware, ','), " "));
    TextList numbers = {0};
    int64_t number;
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++)
        if (KNOWN[i].severity == XID_HARDWARE)
            text_list_format(arena, &numbers, "%d", KNOWN[i].number);
    FOR_EACH_TEXT (word, listed)
        if (text_to_int(word, 1, MOST_SXID, &number))
            text_list_format(arena, &numbers, "%d", (int)number);
    TextList kinds = {0};
    text_list_format(arena, &kinds, "(%s)([^0-9]|$)", text_join(arena, numbers, "|"));
    for (size_t i = 0; i < COUNT_OF(FATAL_BY_TEXT); i++)
        text_list_add(arena, &kinds, FATAL_BY_TEXT[i]);
    return text_join(arena, kinds, "|");
}

// Each reading repeats the XIDs of the boot, so the pattern is compiled only when it has changed.
static bool is_hardware(Arena *arena, const Xid *xid, const char *also_hardware) {
    static GRegex *compiled;
    const char *pattern = text_format(arena, "^(%s)", xid_hardware_pattern(arena, also_hardware));
    if (!compiled || !text_equal(g_regex_get_pattern(compiled), pattern)) {
        g_clear_pointer(&compiled, g_regex_unref);
        compiled = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    }
    return g_regex_match(compiled, text_format(arena, "%d, %s", xid->number, xid->text), 0, NULL);
}

XidSeverity xid_severity(Arena *arena, const Xid *xid, const char *also_hardware) {
    if (is_hardware(arena, xid, also_hardware))
        return XID_HARDWARE;
    return known(xid->number) ? known(xid->number)->severity : XID_WARNING;
}

const char *xid_severity_name(XidSeverity severity) {
    static const char *const NAMES[] = {"application", "warning", "hardware"};
    return NAMES[severity];
}

const char *xid_meaning(int number) {
    if (number >= SXID_FIRST)
        return "NVSwitch error";
    if (is_of_nvlink(number))
        return "NVLink error";
    return known(number) ? known(number)->meaning : NULL;
}

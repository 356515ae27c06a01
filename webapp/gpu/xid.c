#include "gpu/xid.h"

#include <stdlib.h>
#include <string.h>

#include "base/unicode.h"
#include "gpu/gpu.h"

enum {
    TEXT_BYTES = 300,
    MOST_XID = 9999,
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
    {119, XID_HARDWARE, "GSP did not answer"},
    {120, XID_HARDWARE, "GSP error"},
    {140, XID_HARDWARE, "Unrecovered memory error"},
    {RECOVERY_ACTION, XID_WARNING, "The driver names a recovery action"},
};

static const KnownXid *known(int number) {
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++)
        if (KNOWN[i].number == number)
            return &KNOWN[i];
    return NULL;
}

// The mark must follow the stamp directly: a process's name, which users choose, appears in other kernel messages.
bool xid_parse(Arena *arena, const char *line, Xid *xid) {
    static const char MARK[] = "] NVRM: Xid (";
    static const double MOST_SECONDS = 1e10;
    char *at;
    double seconds = *line == '[' ? strtod(line + 1, &at) : -1;
    if (!(seconds >= 0 && seconds < MOST_SECONDS) || !text_starts_with(at, MARK))
        return false;
    at += strlen(MARK);
    at += text_starts_with(at, "PCI:") ? strlen("PCI:") : 0;
    const char *bus = gpu_bus(arena, text_slice(arena, at, strcspn(at, " )")));
    at = strstr(at, "): ");
    long number = bus && at ? strtol(at + strlen("): "), &at, 10) : 0;
    if (number < 1 || number > MOST_XID)
        return false;
    at += strspn(at, ", ");
    *xid = (Xid){(int)number, bus, (int64_t)(seconds * 1e6 + 0.5),
                 unicode_scrub(arena, (Bytes){at, strnlen(at, TEXT_BYTES)})};
    return true;
}

// "GPU recovery action changed from 0x0 (None) to 0x2 (Node Reboot Required)"
static bool names_an_action(const char *text) {
    const char *action = strstr(text, " to 0x");
    return action && !text_starts_with(action, " to 0x0 ");
}

XidSeverity xid_severity(Arena *arena, const Xid *xid, const char *also_hardware) {
    TextList listed = text_words(arena, text_join(arena, text_split(arena, also_hardware, ','), " "));
    if (text_list_has(listed, text_format(arena, "%d", xid->number)) ||
        (xid->number == RECOVERY_ACTION && names_an_action(xid->text)))
        return XID_HARDWARE;
    return known(xid->number) ? known(xid->number)->severity : XID_WARNING;
}

const char *xid_severity_name(XidSeverity severity) {
    static const char *const NAMES[] = {"application", "warning", "hardware"};
    return NAMES[severity];
}

const char *xid_meaning(int number) {
    return known(number) ? known(number)->meaning : NULL;
}

// The NVIDIA driver's error reports in the kernel log, and what each means for the node.
#pragma once

#include "base/text.h"

enum {
    SXID_FIRST = 10000 // an NVSwitch's errors are numbered from here, and a GPU's below
};

typedef enum {
    XID_APPLICATION, // the job's own fault
    XID_WARNING,     // also every XID that is not known here
    XID_HARDWARE,    // the GPU needs a reset or a reboot
} XidSeverity;

typedef struct {
    int number;
    const char *bus;
    int64_t uptime_us; // the kernel's stamp, which tells one event of a boot from another
    const char *text;  // the rest of the line
} Xid;

// A line of `dmesg`: "[12.345678] NVRM: Xid (PCI:0000:3b:00): 79, pid=1, name=a, text", or
// "[12.345678] nvidia-nvswitch0: SXid (PCI:0000:05:00.0): 20034, Fatal, text".
bool xid_parse(Arena *arena, const char *line, Xid *xid);

// `also_hardware` are numbers that the operator counts as hardware faults, separated by commas or spaces.
XidSeverity xid_severity(Arena *arena, const Xid *xid, const char *also_hardware);

// The rule behind XID_HARDWARE, which the nodes' own checks get too: alternatives for `grep -E`, without white space,
// of which one matches the beginning of "NUMBER, TEXT".
const char *xid_hardware_pattern(Arena *arena, const char *also_hardware);

// "application", "warning", "hardware".
const char *xid_severity_name(XidSeverity severity);

// NULL for an unknown number.
const char *xid_meaning(int number);

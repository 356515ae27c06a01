// The parts of an SSH route (no I/O). What passes here is safe in ssh's arguments, in a shell and in Slurm's files.
#pragma once

#include "model/machines/machine.h"

enum {
    ADDRESS_LIMIT = 253
};

// Letters, digits and "._-" alone, starting with a letter, a digit or "_".
bool address_is_word(const char *text);

// An IPv4 or IPv6 address in its usual spelling; NULL for any other text.
const char *address_as_ip(Arena *arena, const char *text);
bool address_is_loopback(const char *ip);

// Reads "[ssh://][user@]host[:port]" into the hop, whose user and port stay as they are where the text has none.
bool address_parse(Context *ctx, const char *field, const char *text, MachineHop *hop);
bool address_check_user(Context *ctx, const char *field, const char *user);
bool address_parse_port(Context *ctx, const char *field, const char *text, int *port);

// Times are milliseconds since 1970 in UTC, and 0 is "never" or "unknown".
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

typedef int64_t Time;

enum {
    SECOND_MS = 1000,
    MINUTE_MS = 60 * SECOND_MS,
    HOUR_MS = 60 * MINUTE_MS,
    DAY_MS = 24 * HOUR_MS,
    CLOCK_ISO_SIZE = 40,
};

Time clock_now(void);

// For deadlines and durations: it never jumps.
int64_t clock_ticks_ms(void);

// Returns early when a signal is handled.
void clock_sleep(int64_t milliseconds);

// "2026-01-31T09:05:00.250Z"; NULL for 0.
char *clock_iso(Arena *arena, Time time);
char *clock_iso_into(char text[CLOCK_ISO_SIZE], Time time);

// Reads RFC 3339 and Postgres's spelling of it. A time without an offset is in UTC.
bool clock_parse(const char *text, Time *time);

// "0.4 s", "12 s", "3 min 5 s", "2 h 10 min", "4 d 3 h".
char *clock_duration(Arena *arena, int64_t milliseconds);

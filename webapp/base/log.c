#include "base/log.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "base/text.h"

static const char *process_name = "drover";

void log_set_process(const char *name) {
    process_name = name;
}

static __attribute__((format(printf, 2, 0))) void log_line(const char *level, const char *format, va_list arguments) {
    int saved_errno = errno;
    Arena *arena = arena_new();
    const char *message = text_vformat(arena, format, arguments);
    Buffer line = {.arena = arena};
    buffer_format(&line, "%s %s %s[%d] ", clock_iso(arena, clock_now()), level, process_name, getpid());
    for (const char *at = message; *at; at++) {
        if ((unsigned char)*at < 0x20 || *at == 0x7F)
            buffer_format(&line, "\\x%02x", (unsigned)*at);
        else
            buffer_add_char(&line, *at);
    }
    buffer_add_char(&line, '\n');
    fwrite(line.data, 1, line.size, stderr);
    arena_free(arena);
    errno = saved_errno;
}

void log_info(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    log_line("info", format, arguments);
    va_end(arguments);
}

void log_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    log_line("error", format, arguments);
    va_end(arguments);
}

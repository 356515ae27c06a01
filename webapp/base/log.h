// One line for each event on standard error: time, level, process, message. Control characters are escaped, so
// text from a user or a node cannot forge a line.
#pragma once

// Names this process in its lines: "web", "runner", "keeper". The text must outlive the process's logging.
void log_set_process(const char *name);

void log_info(const char *format, ...) __attribute__((format(printf, 1, 2)));
void log_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The console's private key as the file that ssh needs, in the runner's own folder.
#pragma once

#include "base/context.h"

// The public half, as one line. It brings the file in line with the pair in Postgres. Where there is no pair yet, the
// file's becomes it, or a new one.
const char *ssh_console_key(Context *ctx);

// The file's path; it is written first where it is missing.
const char *ssh_key_file(Context *ctx);

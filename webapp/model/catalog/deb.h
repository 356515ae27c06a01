// Tells a Debian package from other files (no I/O).
#pragma once

#include "base/buffer.h"

// Why this is not a whole binary package, completing "it ..."; NULL where it is one. Only the archive's frame is read:
// dpkg on the machine judges what is inside.
const char *deb_fault(Arena *arena, Bytes content);

#include "pages/kit/size.h"

const char *size_text(Arena *arena, int64_t bytes) {
    static const char *const UNITS[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < COUNT_OF(UNITS); unit++)
        size /= 1024;
    return text_format(arena, "%.*f %s", unit ? 1 : 0, size, UNITS[unit]);
}

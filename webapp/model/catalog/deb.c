#include "model/catalog/deb.h"

#include <string.h>

#include "base/text.h"

// An ar archive: a signature, then members of even length, each after a header of text.
enum {
    HEADER_SIZE = 60,
    SIZE_OFFSET = 48,
    SIZE_DIGITS = 10,
};

static const char SIGNATURE[] = "!<arch>\n";
static const char *const MEMBERS[] = {"debian-binary", "control.tar", "data.tar"};

const char *deb_fault(Arena *arena, Bytes content) {
    size_t at = strlen(SIGNATURE);
    if (content.size < at || memcmp(content.data, SIGNATURE, at) != 0)
        return content.size ? "is another kind of file" : "is empty";
    for (size_t found = 0; found < COUNT_OF(MEMBERS);) {
        int64_t size;
        if (at + HEADER_SIZE > content.size)
            return "is cut off";
        const char *header = content.data + at;
        if (!text_to_int(text_trim(arena, text_slice(arena, header + SIZE_OFFSET, SIZE_DIGITS)), 1, INT64_MAX, &size))
            return "is damaged";
        if ((size_t)size > content.size - at - HEADER_SIZE)
            return "is cut off";
        // Members that start with an underscore are extensions, which dpkg skips.
        if (memcmp(header, MEMBERS[found], strlen(MEMBERS[found])) == 0)
            found++;
        else if (*header != '_' || !found)
            return "is another kind of archive";
        at += HEADER_SIZE + (size_t)size + (size_t)size % 2;
    }
    return NULL;
}

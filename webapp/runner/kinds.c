#include "runner/kinds.h"

static const Kind *const KINDS[] = {
    &KIND_CREATE,
    &KIND_TERMINATE,
    &KIND_DELETE,
};

const Kind *kind_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (text_equal(KINDS[i]->name, name))
            return KINDS[i];
    return NULL;
}

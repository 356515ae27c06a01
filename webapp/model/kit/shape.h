// A shape is the table of an input's fields, or of an answer's. Each row ties a key to a member of a struct. The
// readers of forms and of JSON, the writer of JSON and the OpenAPI file all follow it, so they cannot disagree.
#pragma once

#include <jansson.h>
#include <stddef.h>

#include "base/context.h"

typedef enum {
    FIELD_TEXT = 1,
    FIELD_TEXTS,
    FIELD_NUMBER, // int64_t
    FIELD_FLAG,
    FIELD_OBJECT,  // a struct, described by `shape`
    FIELD_OBJECTS, // a list of them
    FIELD_PART,    // a struct whose fields stand among these; it has no key
    // Only in answers:
    FIELD_INT,
    FIELD_INTS,
    FIELD_REAL,
    FIELD_REALS,
    FIELD_TIME, // null where it is 0
    FIELD_MONEY,
} FieldType;

enum {
    FIELD_REQUIRED = 1U, // in an input. An answer has all its fields but the optional ones
    FIELD_OPTIONAL = 2U,
    FIELD_NULLABLE = 4U, // in an input, null clears the text; otherwise it counts as left out
    FIELD_NULL_IF_ZERO = 8U,
    FIELD_NULL_IF_NEGATIVE = 16U,
    FIELD_VERBATIM = 32U,   // not rid of the stray spaces of a paste
    FIELD_OR_NUMBER = 64U,  // text that may be sent as a JSON number
    FIELD_OR_TEXT = 128U,   // a list that may be sent as one text
    FIELD_MAP = 256U,       // an object whose values are of the type
    FIELD_READ_ONLY = 512U, // of a shape that is both input and answer
};

typedef struct Shape Shape;

typedef struct {
    const char *key;
    FieldType type;
    ptrdiff_t offset;
    unsigned flags;
    const Shape *shape;
    // The range of a number, or the most characters or items. Unless `most` is 0, the readers refuse what is past them.
    int64_t least;
    int64_t most;
    const char *choices; // "wait|now"
    const char *pattern;
    const char *usual; // what counts where it is left out
    const char *label; // with one, a dialog gets a control for the field without a line in its template
    const char *about; // for the API reference, and under that control
} Field;

struct Request;

struct Shape {
    const char *name; // in the OpenAPI file; NULL for one that is spelt out where it is used
    size_t size;
    bool is_input;
    const Field *fields; // the last row is zeroed
    const char *about;
    // All may be NULL.
    const Field *(*list_fields)(Arena *arena); // in place of `fields`, for those that another table has
    const void *preset;                        // what an item of a list is read over
    void (*settle)(Context *ctx, const char *prefix, const json_t *sent, void *item); // after its JSON is read
    void (*complete)(struct Request *request, const void *item, json_t *answer); // sets an answer's computed fields
};

enum {
    NO_MEMBER = -1
};

// clang-format off
#define FIELD_TYPE_OF(value) _Generic((value), \
    const char *: FIELD_TEXT, TextList: FIELD_TEXTS, int64_t: FIELD_NUMBER, int: FIELD_INT, double: FIELD_REAL, \
    bool: FIELD_FLAG)
// clang-format on

// Where a field's value is. AS is for what C's own type does not tell: times, money, structs and their lists.
#define IN(Type, member) AS(FIELD_TYPE_OF(((Type *)0)->member), Type, member)
#define AS(field_type, Type, member) .type = (field_type), .offset = offsetof(Type, member)
#define COMPUTED(field_type) .type = (field_type), .offset = NO_MEMBER

// The start of a Shape.
#define INPUT(title, Type) .name = (title), .size = sizeof(Type), .is_input = true
#define ANSWER(title, Type) .name = (title), .size = sizeof(Type)

// What all lists of base/list.h look like.
typedef LIST_OF(char) AnyList;

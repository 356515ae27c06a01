// The fields of a query or a form (no I/O).
#pragma once

#include "base/buffer.h"
#include "base/context.h"

enum {
    FORM_FIELD_LIMIT = 2000,
    FORM_NAME_LIMIT = 200
};

typedef struct {
    const char *name;
    Bytes value;           // valid UTF-8 without NUL, unless it is an upload; followed by a NUL
    const char *file_name; // NULL unless it is an upload; without any folder
} FormField;

typedef LIST_OF(FormField) Form;

// These fail with ERROR_MALFORMED or ERROR_TOO_LARGE.
bool form_parse_query(Context *ctx, Bytes query, Form *form);
bool form_add_encoded(Context *ctx, Form *form, Bytes name, Bytes value);
bool form_add(Context *ctx, Form *form, Bytes name, Bytes value, const char *file_name);

// The first value exactly as sent; NULL where there is none. For passwords and text areas.
const char *form_raw(const Form *form, const char *name);

// The first value without the stray spaces and invisible marks of a paste; empty where there is none.
const char *form_text(Arena *arena, const Form *form, const char *name);

// Every value that is not empty, tidied likewise: check boxes and multiple choices.
TextList form_texts(Arena *arena, const Form *form, const char *name);

// NULL where no file was chosen.
const FormField *form_file(const Form *form, const char *name);

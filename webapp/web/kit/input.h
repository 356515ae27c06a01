// Reads a form, a query or a JSON body into a struct, by its table of fields. What is left out keeps the value that the
// struct came with, so a change starts from what is stored. In a form, a box that is not ticked counts as false.
#pragma once

#include "http/request.h"
#include "model/kit/shape.h"

// False on a GET, and after a wrong type or an unknown key. A value past its limit fails the context too, but roughly
// and with the result true: the model's rule for the field, if it has one, can then say it better.
bool input_read(Request *request, const Shape *input, void *values);

// For one of several groups of fields in a form, whose names start with `prefix`.
void input_read_group(const Request *request, const Shape *input, const char *prefix, void *values);

void query_read(const Request *request, const Shape *input, void *values);

// Whether the JSON body has a value for the key.
bool input_has(const Request *request, const char *key);

// For an input of one text.
typedef struct {
    const char *text;
} OneText;

// The whole shape of such an input, from its key and the rest of its row.
// clang-format off
#define ONE_TEXT(...) {INPUT(NULL, OneText), .fields = (const Field[]){{IN(OneText, text), .key = __VA_ARGS__}, {0}}}
// clang-format on

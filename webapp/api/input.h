// Reads the fields of a JSON body. A value of the wrong type fails its field; a missing one, or null, is simply
// empty, and the model says whether that will do.
#pragma once

#include "http/request.h"

typedef struct {
    Context *ctx;
    const json_t *object;
    const char *prefix; // "volumes[0].", for the names of faulty fields
    TextList read;
} Input;

Input input_of(Request *request);
bool input_has(const Input *input, const char *key);

// Without the stray spaces of a paste; NULL where it is missing.
const char *input_text(Input *input, const char *key);

// Exactly as sent.
const char *input_raw(Input *input, const char *key);

// Money, a term or a time, sent as a string or a number. As text for the model to parse; NULL where it is missing.
const char *input_decimal(Input *input, const char *key);

int64_t input_int(Input *input, const char *key, int64_t missing);
bool input_bool(Input *input, const char *key, bool missing);
TextList input_texts(Input *input, const char *key);

// An object inside this one; empty where it is missing.
Input input_object(Input *input, const char *key);

// An array of objects: its length, and then each of them.
size_t input_count(Input *input, const char *key);
Input input_item(Input *input, const char *key, size_t index);

// Fails each key that nothing has read, so that a misspelt option is not silently ignored. True if all is well.
bool input_finish(Input *input);

// What a template shows: a tree of named texts, in an arena.
//
// ClearSilver takes "0" for false and wraps numbers at 32 bits. So C computes and formats, and a template only asks
// whether something is there: `if:?name`. NULL, empty text and a false flag all leave a name unset.
#pragma once

#include "base/context.h"

typedef struct _hdf View;

View *view_new(Arena *arena);

// Names are constants of the program, never users' text. They may have dots: "plan.name".
void view_set(View *view, const char *name, const char *text);
void view_format(View *view, const char *name, const char *format, ...) __attribute__((format(printf, 3, 4)));
void view_set_int(View *view, const char *name, int64_t value);
void view_set_flag(View *view, const char *name, bool value);

// Sets `name.iso` for scripts and `name.utc` for reading; 0 sets neither.
void view_set_time(View *view, const char *name, Time time);

// The items of `each:item = name` are the texts themselves. `?name` tells whether there are any.
void view_set_texts(View *view, const char *name, TextList texts);

View *view_child(View *view, const char *name);

// Adds an item for `each:` to the list `name`. `?name` tells whether the list has any.
View *view_append(View *view, const char *name);

// For base/template.c: the node that all templates read. It shows `view`, which is from `view_new`, until the next
// call.
View *view_stage(View *view, const char *template_path);

#define VIEW_TEMPLATE "template_path"

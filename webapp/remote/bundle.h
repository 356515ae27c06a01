// Files on their way to a node, as the entries of a tar archive. Two bundles joined end to end are one bundle.
#pragma once

#include "base/buffer.h"
#include "base/template.h"

// Names are constants of the program, of under 100 bytes. Those that end in ".sh" and kit/container.py are executable.
void bundle_add(Buffer *bundle, const char *name, Bytes content);

// A value for `$(<name)`, a list for `mapfile`, and a flag for `[[ -e name ]]`.
void bundle_add_value(Buffer *bundle, const char *name, const char *format, ...) __attribute__((format(printf, 3, 4)));
void bundle_add_lines(Buffer *bundle, const char *name, TextList lines);
void bundle_add_flag(Buffer *bundle, const char *name, bool value);

// Renders templates/node/conf/NAME.cs as NAME.
bool bundle_add_template(Context *ctx, Buffer *bundle, const char *name, View *view);

// Adds a file, or all that is below a folder, from templates/node.
bool bundle_add_shipped(Context *ctx, Buffer *bundle, const char *name, const char *path);

// Nothing can be added afterwards.
void bundle_close(Buffer *bundle);

// The content of a file below templates/node.
bool bundle_read_shipped(Context *ctx, const char *path, Bytes *content);

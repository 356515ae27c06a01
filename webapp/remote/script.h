// Runs one of the scripts in templates/node as root on many nodes at once. It needs no operation.
//
// The script starts in a private folder that holds its files and templates/node/kit, and is gone afterwards.
#pragma once

#include "model/nodes/node_part.h"
#include "model/operations/step_log.h"
#include "remote/bundle.h"

typedef struct {
    const char *path; // below templates/node
    int seconds;      // then the node ends it
    // With a fence it runs under the node's lock, and is refused where a higher one was seen. 0 is for a script that
    // changes nothing.
    int64_t fence;
    int64_t abandoned; // a script in its way whose fence is no higher than this is ended, and any other waited for
    StepPlace place;   // where its output shows while it runs; may be left out
    Buffer files;      // a bundle, for all the nodes
    LIST_OF(NodePart) parts; // what a node has once the script has succeeded there; for `step_script_run`
    size_t output_limit;     // 0 is PROCESS_OUTPUT_LIMIT
    bool own_connection;     // not the shared one, which would hide that logging in no longer works
} Script;

typedef enum {
    SCRIPT_SUCCEEDED,
    SCRIPT_FAILED,
    SCRIPT_TIMED_OUT,
    SCRIPT_UNREACHABLE,
    SCRIPT_WRONG_HOST_KEY,
    SCRIPT_STALE,
    SCRIPT_LOCKED_OUT,
} ScriptOutcome;

// The script on one node.
typedef struct {
    const Node *node;
    Buffer files; // a bundle, for this node alone

    ScriptOutcome outcome;
    int exit_code;
    Bytes output; // both streams; untrusted; followed by a NUL
} ScriptCall;

typedef struct {
    ScriptCall *items;
    size_t count;
} ScriptCalls;

// One for each node, with no files yet.
ScriptCalls script_calls(Arena *arena, NodeList nodes);

// Told as each node ends. Returning false stops the rest.
typedef bool ScriptEnded(Context *ctx, const ScriptCall *call, void *listener);

// What went wrong on a node is in its call, and is no failure here. `ended` may be NULL.
bool script_run(Context *ctx, const Script *script, ScriptCalls calls, ScriptEnded *ended, void *listener);

// The same on one host, through a command that ends in `bash -s` as root there.
bool script_run_through(Context *ctx, const Script *script, const char *const *arguments, int64_t timeout_ms,
                        ScriptCall *call);

// Whether the script was cut off, so that it may have done its work although the call failed.
bool script_is_in_doubt(const ScriptCall *call);

// What follows "NAME: " on the output's last line that starts so; NULL where there is none.
const char *script_reported(Arena *arena, const ScriptCall *call, const char *name);

// The same made fit to store and show, from at most `limit` bytes; NULL where it is empty too.
const char *script_reported_text(Arena *arena, const ScriptCall *call, const char *name, size_t limit);

#include "remote/retirement.h"

#include "remote/blueprint.h"
#include "remote/ssh.h"

enum {
    RETIRE_SECONDS = 300
};

// The script has no fence, since it also runs outside any operation. It refuses a machine that another cluster has.
const ScriptCall *retirement_try(Context *ctx, const HeadSwap *swap, const Machine *machine) {
    Node *node = ARENA_NEW(ctx->arena, Node);
    *node = machine_as_node(machine);
    node->cluster_id = swap->cluster_id;
    Script script = {
        .path = "pool/retire.sh", .seconds = RETIRE_SECONDS, .files = {.arena = ctx->arena}, .own_connection = true};
    bundle_add_shipped(ctx, &script.files, "pool", "pool");
    bundle_add_value(&script.files, "console.pub", "%s", text_or(ssh_console_key(ctx), ""));
    ScriptCalls calls = script_calls(ctx->arena, (NodeList){.items = node, .count = 1});
    if (script_run(ctx, &script, calls, NULL, NULL) && calls.items->outcome == SCRIPT_SUCCEEDED)
        head_swap_mark_retired(ctx, swap->id);
    return failed(ctx) ? NULL : calls.items;
}

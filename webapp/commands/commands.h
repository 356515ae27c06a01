// The subcommands. `argv[0]` is the subcommand's name. Each gives its exit code, or fails the context.
#pragma once

#include "base/context.h"

int command_serve(Context *ctx, int argc, char **argv);
int command_doctor(Context *ctx, int argc, char **argv);
int command_migrate(Context *ctx, int argc, char **argv);
int command_backup(Context *ctx, int argc, char **argv);
int command_restore(Context *ctx, int argc, char **argv);
int command_rotate(Context *ctx, int argc, char **argv);
int command_orphans(Context *ctx, int argc, char **argv);
int command_password_link(Context *ctx, int argc, char **argv);
int command_token(Context *ctx, int argc, char **argv);
int command_image(Context *ctx, int argc, char **argv);
int command_local_host(Context *ctx, int argc, char **argv);
int command_operations(Context *ctx, int argc, char **argv);
int command_routes(Context *ctx, int argc, char **argv);
int command_openapi(Context *ctx, int argc, char **argv);
int command_actions(Context *ctx, int argc, char **argv);

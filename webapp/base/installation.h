// What differs where Drover was installed by `make install` or its package. conf/install has the other half.
#pragma once

#include "base/context.h"

#define DROVER_VERSION "0.1.0"

// Not /var/lib/drover, which is a node's state folder: an operator may register the console's own host.
#define INSTALLED_HOME "/var/lib/drover-console"
#define INSTALLED_SETTINGS "/etc/drover/drover.conf"
#define INSTALLED_USER "drover"

// PREFIX/share/drover for a program in PREFIX/bin; NULL for one in a checkout.
const char *installation_share(Arena *arena);

// True where this process works on INSTALLED_HOME: DROVER_HOME names it, or the program is installed and it is unset.
bool installation_is_used(Arena *arena);

// Where the installation is used, root becomes its user, whom Postgres knows and whose files the services can read.
// Any other user is refused.
bool installation_become_user(Context *ctx);

// The same for a while, for a command that also works with its caller's files and keys. False, without failing, where
// the caller is not allowed to.
bool installation_borrow_user(Arena *arena);
void installation_return_user(void);

// Tells systemd, if it asked, that the service has started.
void installation_announce_ready(void);

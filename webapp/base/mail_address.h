// Mail addresses in their plain form.
#pragma once

#include <stdbool.h>

// True for name@host in ASCII, without quotes or comments: what is safe in a header and in SMTP's commands.
bool mail_address_is_valid(const char *address);

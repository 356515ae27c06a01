// The accounts of people whom the provider vouches for. Issuer and subject alone say whose an account is: a name or a
// mail address, which people can often choose, never leads to an existing one.
#pragma once

#include "model/access/user.h"
#include "oidc/flow.h"

// Finds or makes the account, and brings its groups and their roles up to date. Fails with ERROR_FORBIDDEN for
// somebody who is disabled or has no role at all; the lost roles and the refusal are stored all the same. A stranger
// whose groups give no role gets no account.
User *sso_account_admit(Context *ctx, const OidcIdentity *identity);

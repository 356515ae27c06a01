// The tables of this feature's inputs and answers.
#pragma once

#include "model/access/revocation.h"
#include "model/kit/shape.h"

typedef struct {
    const char *old_password;
    const char *password;
    bool ends_tokens;
} PasswordRequest;

typedef struct {
    const char *name;
    int64_t days;
} TokenRequest;

typedef struct {
    const char *name;
    bool is_operator;
    bool is_disabled;
    Revocation revocation;
} PersonRequest;

typedef struct {
    const char *name;
    const char *role;
    bool invite;
    Revocation revocation;
} RoleRequest;

typedef struct {
    const char *group;
    const char *role;
    const char *project;
} MappingRequest;

typedef struct {
    const char *name;
    const char *public_key;
} SshKeyRequest;

extern const Shape PASSWORD_INPUT, TOKEN_INPUT, PERSON_INPUT, PERSON_CHANGE_INPUT, PROJECT_INPUT, PROJECT_PERSON_INPUT,
    ROLE_INPUT, MAPPING_INPUT, SSH_KEY_INPUT, REVOCATION_INPUT, AUDIT_QUERY;

extern const Shape ACCOUNT_ANSWER, TOKEN_ANSWER, AUDIT_ENTRY_ANSWER, PERSON_ANSWER, PROJECT_ANSWER,
    PROJECT_PERSON_ANSWER, SINGLE_SIGN_ON_ANSWER, MAPPING_ANSWER, SSH_KEY_ANSWER, WAY_IN_ANSWER, LOCKOUT_ANSWER;

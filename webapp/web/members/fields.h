// The tables of this feature's inputs and answers.
#pragma once

#include "model/kit/shape.h"

typedef struct {
    const char *login;
    TextList keys;
    bool sudo;
    const char *user;
    const char *mail;
    TextList groups;
    const char *uid;
    const char *home;
    bool inherit_files;
} MemberValues;

extern const Shape MEMBERS_QUERY, MEMBER_CHANGE_INPUT, MEMBER_INPUT, ACCESS_INPUT, GROUP_LIMITS_INPUT,
    MEMBER_GROUP_INPUT;

extern const Shape MEMBER_ANSWER, BESIDE_MEMBERS_ANSWER, MEMBER_IMPORT_ANSWER, MEMBER_GROUP_ANSWER;

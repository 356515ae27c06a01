// What the pages of one security group share.
#pragma once

#include "http/request.h"
#include "model/security_group.h"

#define GROUP_PATH PROJECT_PATH "/security-groups/{group}"

// The pattern's {group}.
const SecurityGroup *group_of_request(Request *request);

const char *group_list_url(const Request *request);
const char *group_url(const Request *request, const SecurityGroup *group, const char *rest);

#include "web/access/fields.h"

#include "model/access/api_token.h"
#include "model/access/audit.h"
#include "model/access/group_mapping.h"
#include "model/access/lockout.h"
#include "model/access/people.h"
#include "model/access/project_role.h"
#include "model/access/public_key.h"
#include "model/access/ssh_key.h"
#include "model/kit/name.h"
#include "web/kit/kit.h"

static const Field PASSWORD_INPUT_FIELDS[] = {
    {"old_password", IN(PasswordRequest, old_password), .flags = FIELD_REQUIRED | FIELD_VERBATIM},
    {"password", IN(PasswordRequest, password), .flags = FIELD_REQUIRED | FIELD_VERBATIM, .least = PASSWORD_LEAST,
     .most = PASSWORD_LIMIT},
    {"end_tokens", IN(PasswordRequest, ends_tokens), .usual = "true",
     .about = "Ends all the caller's tokens but the one in this request."},
    {0},
};
const Shape PASSWORD_INPUT = {INPUT("PasswordChange", PasswordRequest), .fields = PASSWORD_INPUT_FIELDS};

static const Field TOKEN_INPUT_FIELDS[] = {
    {"name", IN(TokenRequest, name), .flags = FIELD_REQUIRED, .most = LABEL_LIMIT},
    {"days", IN(TokenRequest, days), .least = 1, .most = API_TOKEN_DAYS_LIMIT, .usual = "90"},
    {0},
};
const Shape TOKEN_INPUT = {INPUT("ApiTokenRequest", TokenRequest), .fields = TOKEN_INPUT_FIELDS};

static const Field REVOCATION_INPUT_FIELDS[] = {
    {"keep", IN(Revocation, keep), .flags = FIELD_OR_TEXT, .most = REVOCATION_KEEP_LIMIT,
     .about = "The ways in that are not to end, by `id` or `kind`, or `all`."},
    {"last_root_key", IN(Revocation, last_root_key), .choices = "remove",
     .about = "Without this, a change that would leave a cluster with no root key gives 409."},
    {0},
};
const Shape REVOCATION_INPUT = {INPUT(NULL, Revocation), .fields = REVOCATION_INPUT_FIELDS};

static const Field PERSON_INPUT_FIELDS[] = {
    {"name", IN(PersonRequest, name), .flags = FIELD_REQUIRED, .most = NAME_LIMIT},
    {"operator", IN(PersonRequest, is_operator), .usual = "false"},
    {0},
};
const Shape PERSON_INPUT = {INPUT("PersonRequest", PersonRequest), .fields = PERSON_INPUT_FIELDS};

static const Field PERSON_CHANGE_INPUT_FIELDS[] = {
    {"disabled", IN(PersonRequest, is_disabled)},
    {"operator", IN(PersonRequest, is_operator)},
    {AS(FIELD_PART, PersonRequest, revocation), .shape = &REVOCATION_INPUT},
    {0},
};
const Shape PERSON_CHANGE_INPUT = {INPUT("PersonChange", PersonRequest), .fields = PERSON_CHANGE_INPUT_FIELDS};

static const Field PROJECT_INPUT_FIELDS[] = {
    {"name", IN(OneText, text), .flags = FIELD_REQUIRED, .most = NAME_LIMIT},
    {0},
};
const Shape PROJECT_INPUT = {INPUT("ProjectRequest", OneText), .fields = PROJECT_INPUT_FIELDS};

static const Field PROJECT_PERSON_INPUT_FIELDS[] = {
    {"name", IN(RoleRequest, name), .flags = FIELD_REQUIRED, .most = NAME_LIMIT},
    {"role", IN(RoleRequest, role), .flags = FIELD_REQUIRED, .choices = "viewer|researcher|admin"},
    {"invite", IN(RoleRequest, invite), .usual = "false", .about = "Makes a new account and its link."},
    {0},
};
const Shape PROJECT_PERSON_INPUT = {INPUT("ProjectPersonRequest", RoleRequest), .fields = PROJECT_PERSON_INPUT_FIELDS};

static const Field ROLE_INPUT_FIELDS[] = {
    {"role", IN(RoleRequest, role), .flags = FIELD_REQUIRED, .choices = "viewer|researcher|admin"},
    {AS(FIELD_PART, RoleRequest, revocation), .shape = &REVOCATION_INPUT},
    {0},
};
const Shape ROLE_INPUT = {INPUT("RoleRequest", RoleRequest), .fields = ROLE_INPUT_FIELDS};

static const Field MAPPING_INPUT_FIELDS[] = {
    {"group", IN(MappingRequest, group), .flags = FIELD_REQUIRED, .most = OIDC_TEXT_LIMIT,
     .about = "As the provider spells it, or * for everybody."},
    {"role", IN(MappingRequest, role), .flags = FIELD_REQUIRED, .choices = "viewer|researcher|admin|operator"},
    {"project", IN(MappingRequest, project), .about = "For every role but operator."},
    {0},
};
const Shape MAPPING_INPUT = {INPUT("GroupMappingRequest", MappingRequest), .fields = MAPPING_INPUT_FIELDS};

static const Field SSH_KEY_INPUT_FIELDS[] = {
    {"name", IN(SshKeyRequest, name), .flags = FIELD_REQUIRED, .most = LABEL_LIMIT},
    {"public_key", IN(SshKeyRequest, public_key), .flags = FIELD_REQUIRED | FIELD_VERBATIM, .most = PUBLIC_KEY_LIMIT,
     .about = "Ed25519, ECDSA, their `sk-` forms, or RSA of 2048 bits or more; one line or RFC 4716."},
    {0},
};
const Shape SSH_KEY_INPUT = {INPUT(NULL, SshKeyRequest), .fields = SSH_KEY_INPUT_FIELDS};

static const Field AUDIT_QUERY_FIELDS[] = {
    {"actor", IN(AuditFilter, actor)},
    {"action", IN(AuditFilter, action), .about = "An action, or its first part."},
    {"from", IN(AuditFilter, from), .about = "A time or a day in UTC."},
    {"until", IN(AuditFilter, until), .about = "A time or a whole day in UTC."},
    {"outcome", IN(AuditFilter, outcome), .choices = AUDIT_OUTCOMES},
    {0},
};
const Shape AUDIT_QUERY = {INPUT(NULL, AuditFilter), .fields = AUDIT_QUERY_FIELDS};

static const Field ACCOUNT_ANSWER_FIELDS[] = {
    {"name", IN(User, name)},
    {"operator", IN(User, is_operator)},
    {0},
};
const Shape ACCOUNT_ANSWER = {ANSWER("Account", User), .fields = ACCOUNT_ANSWER_FIELDS};

static const Field TOKEN_ANSWER_FIELDS[] = {
    {"id", IN(ApiToken, id)},
    {"name", IN(ApiToken, name)},
    {"created_at", AS(FIELD_TIME, ApiToken, created_at)},
    {"expires_at", AS(FIELD_TIME, ApiToken, expires_at)},
    {"last_used_at", AS(FIELD_TIME, ApiToken, last_used_at)},
    {"expired", IN(ApiToken, is_expired)},
    {"token", COMPUTED(FIELD_TEXT), .flags = FIELD_OPTIONAL, .about = "Only in the answer that makes it."},
    {0},
};
const Shape TOKEN_ANSWER = {ANSWER("ApiToken", ApiToken), .fields = TOKEN_ANSWER_FIELDS};

static const Field AUDIT_ENTRY_ANSWER_FIELDS[] = {
    {"id", IN(AuditEntry, id)},
    {"at", AS(FIELD_TIME, AuditEntry, at)},
    {"project", IN(AuditEntry, project), .flags = FIELD_NULLABLE},
    {"actor", IN(AuditEntry, actor)},
    {"action", IN(AuditEntry, action)},
    {"subject", IN(AuditEntry, subject)},
    {"detail", IN(AuditEntry, detail), .flags = FIELD_NULLABLE},
    {"address", IN(AuditEntry, address), .flags = FIELD_NULLABLE},
    {"request_id", IN(AuditEntry, request_id), .flags = FIELD_NULLABLE},
    {"outcome", IN(AuditEntry, outcome), .flags = FIELD_NULLABLE, .choices = AUDIT_OUTCOMES,
     .about = "Of the work on nodes that the change asked for. Null where it needed none."},
    {"outcome_reason", IN(AuditEntry, outcome_reason), .flags = FIELD_NULLABLE},
    {0},
};
const Shape AUDIT_ENTRY_ANSWER = {ANSWER("AuditEntry", AuditEntry), .fields = AUDIT_ENTRY_ANSWER_FIELDS};

static void complete_person(Request *request, const void *item, json_t *answer) {
    (void)request;
    JSON_SET(answer, "{ss}", "state", person_state(item));
}

static const Field PERSON_ANSWER_FIELDS[] = {
    {"name", IN(Person, user.name)},
    {"state", COMPUTED(FIELD_TEXT), .choices = "active|invited|disabled"},
    {"operator", IN(Person, user.is_operator)},
    {"operator_by_group", IN(Person, user.is_operator_by_group), .about = "An operator through a group alone."},
    {"single_sign_on", IN(Person, user.is_sso)},
    {"created_at", AS(FIELD_TIME, Person, created_at)},
    {"link_expires_at", AS(FIELD_TIME, Person, link_expires_at)},
    {"link", COMPUTED(FIELD_TEXT), .flags = FIELD_OPTIONAL, .about = "Only in the answer that makes it."},
    {0},
};
const Shape PERSON_ANSWER = {ANSWER("Person", Person), .complete = complete_person, .fields = PERSON_ANSWER_FIELDS};

static void complete_project(Request *request, const void *item, json_t *answer) {
    (void)request;
    JSON_SET(answer, "{ss}", "role", role_name(((const Project *)item)->role));
}

static const Field PROJECT_ANSWER_FIELDS[] = {
    {"name", IN(Project, name)},
    {"role", COMPUTED(FIELD_TEXT), .choices = "viewer|researcher|admin|operator"},
    {0},
};
const Shape PROJECT_ANSWER = {ANSWER("Project", Project), .complete = complete_project,
                              .fields = PROJECT_ANSWER_FIELDS};

static void complete_project_person(Request *request, const void *item, json_t *answer) {
    (void)request;
    JSON_SET(answer, "{ss}", "role", role_name(((const ProjectRole *)item)->role));
}

static const Field PROJECT_PERSON_ANSWER_FIELDS[] = {
    {"name", IN(ProjectRole, name)},
    {"role", COMPUTED(FIELD_TEXT), .choices = "viewer|researcher|admin",
     .about = "The higher of the role given by hand and group_role."},
    {"group_role", IN(ProjectRole, group_role), .flags = FIELD_NULLABLE, .choices = "viewer|researcher|admin",
     .about = "What their groups give them."},
    {"state", IN(ProjectRole, state), .choices = "active|invited|disabled"},
    {"link", COMPUTED(FIELD_TEXT), .flags = FIELD_OPTIONAL, .about = "Only in the answer that makes it."},
    {0},
};
const Shape PROJECT_PERSON_ANSWER = {ANSWER("ProjectPerson", ProjectRole), .complete = complete_project_person,
                                     .fields = PROJECT_PERSON_ANSWER_FIELDS};

static const Field SINGLE_SIGN_ON_ANSWER_FIELDS[] = {
    {"issuer", IN(Settings, oidc_issuer), .flags = FIELD_NULLABLE, .about = "Null while single sign-on is off."},
    {"client_id", IN(Settings, oidc_client_id), .flags = FIELD_NULLABLE},
    {"groups_claim", IN(Settings, oidc_groups_claim), .flags = FIELD_NULLABLE},
    {"redirect_uri", COMPUTED(FIELD_TEXT), .about = "To register at the provider."},
    {0},
};
const Shape SINGLE_SIGN_ON_ANSWER = {ANSWER("SingleSignOn", Settings), .fields = SINGLE_SIGN_ON_ANSWER_FIELDS};

static void complete_mapping(Request *request, const void *item, json_t *answer) {
    (void)request;
    JSON_SET(answer, "{ss}", "role", role_name(((const GroupMapping *)item)->role));
}

static const Field MAPPING_ANSWER_FIELDS[] = {
    {"id", IN(GroupMapping, id)},
    {"group", IN(GroupMapping, group)},
    {"role", COMPUTED(FIELD_TEXT), .choices = "viewer|researcher|admin|operator"},
    {"project", IN(GroupMapping, project), .flags = FIELD_NULLABLE},
    {"people", IN(GroupMapping, people), .about = "How many were in the group at their last sign-in."},
    {0},
};
const Shape MAPPING_ANSWER = {ANSWER("GroupMapping", GroupMapping), .complete = complete_mapping,
                              .fields = MAPPING_ANSWER_FIELDS};

static const Field SSH_KEY_ANSWER_FIELDS[] = {
    {"id", IN(SshKey, id)},
    {"name", IN(SshKey, short_name)},
    {"reference", IN(SshKey, name),
     .about = "What `ssh_keys` calls it: the name, or OWNER/NAME once two people have given the same."},
    {"type", IN(SshKey, type)},
    {"public_key", IN(SshKey, public_key)},
    {"fingerprint", IN(SshKey, fingerprint), .about = "As `ssh-keygen -l` prints it."},
    {"owner", IN(SshKey, owner)},
    {"created_at", AS(FIELD_TIME, SshKey, created_at)},
    {"clusters", IN(SshKey, clusters), .about = "Where it logs in as root."},
    {"members", IN(SshKey, members), .about = "The accounts that it opens, as CLUSTER/LOGIN."},
    {"abandoned", IN(SshKey, is_abandoned),
     .about = "Its owner is disabled or has left, so no cluster can be given it."},
    {0},
};
const Shape SSH_KEY_ANSWER = {ANSWER("SshKey", SshKey), .fields = SSH_KEY_ANSWER_FIELDS};

static const Field WAY_IN_ANSWER_FIELDS[] = {
    {"id", IN(WayIn, id), .about = "For `keep`."},
    {"kind", IN(WayIn, kind_name), .choices = "root_key|member|sudo|pasted_key|link"},
    {"description", IN(WayIn, description)},
    {"user", IN(WayIn, user)},
    {"project", IN(WayIn, project), .flags = FIELD_NULLABLE},
    {"cluster", IN(WayIn, cluster), .flags = FIELD_NULLABLE},
    {"login", IN(WayIn, login), .flags = FIELD_NULLABLE},
    {"outlives_role", IN(WayIn, outlives_role),
     .about = "It was kept when its person left, or is a last root key that nobody could be asked about."},
    {0},
};
const Shape WAY_IN_ANSWER = {ANSWER("WayIn", WayIn), .fields = WAY_IN_ANSWER_FIELDS};

static const Field LOCKOUT_ANSWER_FIELDS[] = {
    {"cluster", IN(Lockout, cluster)},
    {"login", IN(Lockout, login)},
    {"description", IN(Lockout, description)},
    {"error", IN(Lockout, fault), .flags = FIELD_NULLABLE, .about = "Of the last attempt."},
    {0},
};
const Shape LOCKOUT_ANSWER = {ANSWER("Lockout", Lockout), .fields = LOCKOUT_ANSWER_FIELDS};

#include "base/settings.h"

#include <ctype.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/cidr.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/mail_address.h"
#include "base/secure_url.h"
#include "base/unicode.h"

enum {
    FILE_LIMIT = 64 * 1024
};

// A setting with a range is a number; any other is text.
typedef struct {
    const char *name;
    size_t offset;
    const char *preset;
    int64_t least;
    int64_t most;
} Setting;

#define FIELD(field) .name = #field, .offset = offsetof(Settings, field)

static const Setting SETTINGS[] = {
    {FIELD(database)},
    {FIELD(public_url), .preset = "http://127.0.0.1:8080"},
    {FIELD(share)},
    {FIELD(runtime)},
    {FIELD(cache)},
    {FIELD(fastcgi)},
    {FIELD(secret_key)},
    {FIELD(local_nodes), .preset = "runner"},
    {FIELD(local_outbound), .preset = "on"},
    {FIELD(operator_ranges)},
    {FIELD(hardware_xids)},
    {FIELD(smtp_url)},
    {FIELD(smtp_user)},
    {FIELD(smtp_password)},
    {FIELD(mail_from)},
    {FIELD(webhook_ranges)},
    {FIELD(https_proxy)},
    {FIELD(oidc_issuer)},
    {FIELD(oidc_client_id)},
    {FIELD(oidc_client_secret)},
    {FIELD(oidc_title), .preset = "your organisation"},
    {FIELD(oidc_scopes), .preset = "openid profile email"},
    {FIELD(oidc_name_claim), .preset = "preferred_username"},
    {FIELD(oidc_groups_claim), .preset = "groups"},
    {FIELD(oidc_ca_file)},
    {FIELD(first_member_id), .preset = "20000", .least = 1000, .most = INT32_MAX},
    {FIELD(last_member_id), .preset = "59999", .least = 1000, .most = INT32_MAX},
    {FIELD(web_workers), .preset = "4", .least = 1, .most = 256},
    {FIELD(operations), .preset = "16", .least = 1, .most = 256},
    {FIELD(parallel_nodes), .preset = "32", .least = 1, .most = 256},
    {FIELD(lease_seconds), .preset = "20", .least = 2, .most = 3600},
    {FIELD(session_hours), .preset = "168", .least = 1, .most = 8760},
    {FIELD(history_days), .preset = "400", .least = 31, .most = 10000},
    {FIELD(audit_days), .preset = "2600", .least = 31, .most = 36500},
    {FIELD(sign_in_attempts), .preset = "10", .least = 1, .most = 1000},
};

static bool apply(Context *ctx, Settings *settings, const Setting *setting, const char *value, const char *source) {
    void *field = (char *)settings + setting->offset;
    if (!setting->most) {
        *(const char **)field = text_or(value, NULL);
        return true;
    }
    return text_to_int(value, setting->least, setting->most, field) ||
           fail(ctx, ERROR_INVALID, "%s: %s must be a whole number from %" PRId64 " to %" PRId64, source, setting->name,
                setting->least, setting->most);
}

// A lone # starts a comment, except between double quotes. One that touches a word may be part of a password.
static bool starts_comment(const char *text) {
    return isblank((unsigned char)text[0]) && text[1] == '#' && (!text[2] || isblank((unsigned char)text[2]));
}

static const char *value_in(Arena *arena, const char *text) {
    const char *start = text + strspn(text, " \t");
    bool quoted = *start == '"';
    for (const char *at = start + 1; quoted && *at; at++)
        if (*at == '"' && (!at[1] || starts_comment(at + strspn(at + 1, " \t"))))
            return text_slice(arena, start + 1, (size_t)(at - start - 1));
    size_t length = 0;
    while (text[length] && !starts_comment(text + length))
        length++;
    return text_trim(arena, text_slice(arena, text, length));
}

static bool apply_line(Context *ctx, Settings *settings, const char *line, const char *source) {
    const char *equals = strchr(line, '=');
    if (!equals)
        return fail(ctx, ERROR_INVALID, "%s: expected \"name = value\"", source);
    const char *name = text_trim(ctx->arena, text_slice(ctx->arena, line, (size_t)(equals - line)));
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
        if (text_equal(name, SETTINGS[i].name))
            return apply(ctx, settings, &SETTINGS[i], value_in(ctx->arena, equals + 1), source);
    return fail(ctx, ERROR_INVALID, "%s: there is no setting \"%s\"", source, name);
}

static bool apply_file(Context *ctx, Settings *settings) {
    const char *path = settings->file;
    Bytes content;
    if (!settings->installed && !file_exists(path))
        return true;
    if (!file_read(ctx, path, FILE_LIMIT, &content))
        return false;
    const char *text = unicode_from_file(ctx->arena, content);
    if (!text)
        return fail(ctx, ERROR_INVALID, "%s: %s", path, unicode_file_fault(ctx->arena, content));
    TextList lines = text_split(ctx->arena, text, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = unicode_tidy(ctx->arena, lines.items[i]);
        const char *source = text_format(ctx->arena, "%s, line %zu", path, i + 1);
        if (*line && *line != '#' && !apply_line(ctx, settings, line, source))
            return false;
    }
    return true;
}

static bool apply_environment(Context *ctx, Settings *settings) {
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        char *variable = text_format(ctx->arena, "DROVER_%s", SETTINGS[i].name);
        for (char *at = variable; *at; at++)
            *at = (char)toupper((unsigned char)*at);
        const char *value = text_copy(ctx->arena, getenv(variable));
        if (!unicode_is_valid(bytes_of(value)))
            return fail(ctx, ERROR_INVALID, "%s is not UTF-8 text", variable);
        if (!text_is_empty(value) && !apply(ctx, settings, &SETTINGS[i], value, variable))
            return false;
    }
    return true;
}

static const char *user_folder(Arena *arena, const char *variable, const char *below_home) {
    if (!text_is_empty(getenv(variable)))
        return text_format(arena, "%s/drover", getenv(variable));
    return text_format(arena, "%s/%s/drover", text_or(getenv("HOME"), ""), below_home);
}

static const char *absolute(Arena *arena, const char *path) {
    char *resolved = realpath(*path == '/' || file_exists(path) ? path : ".", NULL);
    arena_defer(arena, free, resolved);
    if (!resolved)
        return text_copy(arena, path);
    return *path == '/' || file_exists(path) ? resolved : text_format(arena, "%s/%s", resolved, path);
}

// In a checkout the shipped files are in a folder above the executable.
static const char *find_share(Arena *arena, const char *program) {
    const char *installed = installation_share(arena);
    if (installed)
        return installed;
    char *folder = text_copy(arena, program);
    do
        folder = dirname(folder);
    while (strlen(folder) > 1 && !file_exists(text_format(arena, "%s/conf/catalog.json", folder)));
    return strlen(folder) > 1 ? folder : "/usr/share/drover";
}

static void derive_defaults(Arena *arena, Settings *settings) {
    settings->share = text_or(settings->share, find_share(arena, settings->program));
    settings->runtime = text_or(settings->runtime, text_format(arena, "%s/run", settings->home));
    settings->cache = text_or(settings->cache, user_folder(arena, "XDG_CACHE_HOME", ".cache"));
    settings->fastcgi = text_or(settings->fastcgi, text_format(arena, "%s/fastcgi.sock", settings->runtime));
    settings->secret_key = text_or(settings->secret_key, text_format(arena, "%s/secret.key", settings->home));
    settings->https_proxy = text_or(settings->https_proxy, text_or(getenv("https_proxy"), getenv("HTTPS_PROXY")));
    while (text_ends_with(settings->public_url, "/"))
        settings->public_url = text_slice(arena, settings->public_url, strlen(settings->public_url) - 1);
}

static bool check_ranges(Context *ctx, const char *name, const char *text) {
    TextList ranges;
    const char *bad = cidr_read_list(ctx->arena, text, &ranges);
    return !bad || fail(ctx, ERROR_INVALID, "%s: \"%s\" is no address, nor a range such as 192.0.2.0/24", name, bad);
}

static bool check_mail(Context *ctx, const Settings *settings) {
    const char *url = settings->smtp_url;
    if (!url)
        return true;
    if (strchr(url, '@'))
        return fail(ctx, ERROR_INVALID, "smtp_url: put the credentials in smtp_user and smtp_password");
    if (!(text_starts_with(url, "smtp://") || text_starts_with(url, "smtps://")) || text_ends_with(url, "//"))
        return fail(ctx, ERROR_INVALID,
                    "smtp_url must be like smtp://mail.example.org:587 or smtps://mail.example.org");
    if (!settings->smtp_user != !settings->smtp_password)
        return fail(ctx, ERROR_INVALID, "smtp_user and smtp_password go together: set both or neither");
    return mail_address_is_valid(text_or(settings->mail_from, "")) ||
           fail(ctx, ERROR_INVALID, "smtp_url needs mail_from, a bare address such as drover@example.org");
}

static bool check_single_sign_on(Context *ctx, const Settings *settings) {
    const char *issuer = settings->oidc_issuer;
    if (!issuer && !settings->oidc_client_id && !settings->oidc_client_secret)
        return true;
    if (!issuer || !settings->oidc_client_id || !settings->oidc_client_secret)
        return fail(ctx, ERROR_INVALID,
                    "oidc_issuer, oidc_client_id and oidc_client_secret go together: set all three or none");
    if (!secure_url_is_valid(issuer) || strchr(issuer, '?'))
        return fail(ctx, ERROR_INVALID,
                    "oidc_issuer must be like https://id.example.org/realms/lab. Only loopback may use http://");
    if (strstr(issuer, "/.well-known/"))
        return fail(ctx, ERROR_INVALID, "oidc_issuer: leave out \"/.well-known/\" and what follows it");
    if (!settings->oidc_title || !settings->oidc_name_claim || !settings->oidc_groups_claim)
        return fail(ctx, ERROR_INVALID, "oidc_title, oidc_name_claim and oidc_groups_claim cannot be empty");
    return text_list_has(text_words(ctx->arena, settings->oidc_scopes), "openid") ||
           fail(ctx, ERROR_INVALID, "oidc_scopes must include openid, with spaces between the scopes");
}

static bool check_together(Context *ctx, const Settings *settings) {
    if (!text_list_has(text_words(ctx->arena, "runner service off"), settings->local_nodes))
        return fail(ctx, ERROR_INVALID, "local_nodes must be runner, service or off");
    if (!text_equal(settings->local_outbound, "on") && !text_equal(settings->local_outbound, "off"))
        return fail(ctx, ERROR_INVALID, "local_outbound must be on or off");
    if (!text_starts_with(settings->public_url, "http://") && !text_starts_with(settings->public_url, "https://"))
        return fail(ctx, ERROR_INVALID, "public_url must be like https://drover.example.org");
    if (settings->first_member_id > settings->last_member_id)
        return fail(ctx, ERROR_INVALID, "first_member_id must not be above last_member_id");
    return check_ranges(ctx, "operator_ranges", settings->operator_ranges) &&
           check_ranges(ctx, "webhook_ranges", settings->webhook_ranges) && check_mail(ctx, settings) &&
           check_single_sign_on(ctx, settings);
}

static void locate(Arena *arena, Settings *settings) {
    settings->program = absolute(arena, "/proc/self/exe");
    settings->installed = installation_is_used(arena);
    const char *usual = settings->installed ? INSTALLED_HOME : user_folder(arena, "XDG_STATE_HOME", ".local/state");
    settings->home = absolute(arena, text_or(getenv("DROVER_HOME"), usual));
    settings->file = settings->installed ? INSTALLED_SETTINGS : text_format(arena, "%s/drover.conf", settings->home);
}

// The installed nginx site answers there, so a fresh installation's links work unedited.
static const char *host_url(Arena *arena) {
    char name[HOST_NAME_MAX + 1] = "localhost";
    gethostname(name, sizeof name);
    return text_format(arena, "https://%s", name);
}

static Settings *preset(Context *ctx) {
    Settings *settings = ARENA_NEW(ctx->arena, Settings);
    locate(ctx->arena, settings);
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
        apply(ctx, settings, &SETTINGS[i], SETTINGS[i].preset, "default");
    return settings;
}

const Settings *settings_presets(Context *ctx) {
    Settings *settings = preset(ctx);
    derive_defaults(ctx->arena, settings);
    return settings;
}

const Settings *settings_load(Context *ctx) {
    Arena *arena = ctx->arena;
    Settings *settings = preset(ctx);
    if (settings->installed)
        settings->public_url = host_url(arena);
    if (!apply_file(ctx, settings) || !apply_environment(ctx, settings) || !check_together(ctx, settings))
        return NULL;
    derive_defaults(arena, settings);
    return settings;
}

char *home_path(Context *ctx, const char *relative) {
    return text_format(ctx->arena, "%s/%s", ctx->settings->home, relative);
}

char *share_path(Context *ctx, const char *relative) {
    return text_format(ctx->arena, "%s/%s", ctx->settings->share, relative);
}

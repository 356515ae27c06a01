// Short fields: money, terms, security rules, address ranges, SSH and mail addresses, mount paths, packages,
// registries and webhooks' URLs. An input is the field, and for a rule two more lines.
#include "base/cidr.h"
#include "base/mail_address.h"
#include "model/alerts/webhook_policy.h"
#include "model/billing/money.h"
#include "model/billing/term.h"
#include "model/catalog/package_names.h"
#include "model/containers/registry_text.h"
#include "model/machines/machine_address.h"
#include "model/network/security_rule.h"
#include "model/volumes/mount_path.h"
#include "support/fuzz.h"

static void check_money(Context *ctx, const char *text) {
    Money money;
    Money again;
    if (accepted(ctx, money_parse_price(ctx, "price", "Price", text, &money))) {
        CHECK(money >= 0 && money <= MONEY_PRICE_LIMIT);
        CHECK(money_parse_price(ctx, "price", "Price", money_decimal(ctx->arena, money), &again) && again == money);
    }
    if (accepted(ctx, money_parse_amount(ctx, "amount", "Amount", text, &money))) {
        CHECK(money % MONEY_CENT == 0 && money >= -MONEY_AMOUNT_LIMIT && money <= MONEY_AMOUNT_LIMIT);
        CHECK(money_parse_amount(ctx, "amount", "Amount", money_format(ctx->arena, money, "USD"), &again));
        CHECK(again == money);
    }
}

static void check_rule(Context *ctx, SecurityRuleText text) {
    SecurityRule rule;
    SecurityRule again;
    if (!accepted(ctx, security_rule_parse(ctx, &text, &rule)))
        return;
    CHECK(rule.first_port >= 1 && rule.first_port <= rule.last_port && rule.last_port <= UINT16_MAX);
    CHECK(has_only(security_rule_describe(ctx->arena, &rule), ALPHANUMERIC " -.:/"));
    text = (SecurityRuleText){rule.protocol, security_rule_ports(ctx->arena, &rule), rule.source};
    CHECK(security_rule_parse(ctx, &text, &again));
    CHECK(text_equal(security_rule_describe(ctx->arena, &rule), security_rule_describe(ctx->arena, &again)));
}

// These reach ssh's arguments, a mail's header and a node's files.
static void check_addresses(Context *ctx, const char *text) {
    MachineHop hop = {.port = 22, .user = "root"};
    if (accepted(ctx, address_parse(ctx, "address", text, &hop))) {
        CHECK(has_only(hop.address, ALPHANUMERIC "._-:") && *hop.address && *hop.address != '-');
        CHECK(has_only(hop.user, ALPHANUMERIC "._-") && *hop.user != '-' && hop.port >= 1 && hop.port <= UINT16_MAX);
    }
    if (mail_address_is_valid(text))
        CHECK(!strpbrk(text, " <>,;\"\r") && strchr(text, '@') == strrchr(text, '@'));
    const char *range = cidr_normalize(ctx->arena, text);
    CHECK(!range || text_equal(cidr_normalize(ctx->arena, range), range));
    if (accepted(ctx, mount_path_check(ctx, "path", text, (TextList){0})))
        CHECK(has_only(text, ALPHANUMERIC "/._+@=-") && !strstr(text, "/../") && !text_starts_with(text, "/etc/"));
}

// These become apt's arguments.
static void check_packages(Context *ctx, const char *text) {
    TextList names = package_names_read(ctx, "packages", (TextList){.items = &text, .count = 1});
    if (!accepted(ctx, !failed(ctx)))
        return;
    FOR_EACH_TEXT (name, names)
        CHECK(has_only(name, ALPHANUMERIC ".+-") && *name != '-' && *name != '.' && !text_ends_with(name, "-"));
    CHECK(names.count <= FURTHER_PACKAGE_LIMIT && package_names_read(ctx, "packages", names).count == names.count);
}

// An address stands between quotes in registries.conf, and its host names a folder.
static void check_registry(Context *ctx, const char *text) {
    const char *address = registry_address_parse(ctx, text, true);
    if (accepted(ctx, address)) {
        CHECK(has_only(address, ALPHANUMERIC "._-:/") && !strstr(address, "..") && !strchr("./", *address));
        CHECK(text_equal(registry_address_parse(ctx, address, false), address));
    }
}

// The URL is only read: nothing is sent.
static void check_webhook(Context *ctx, const char *text) {
    const char *host = webhook_check_url(ctx, text);
    if (!accepted(ctx, host))
        return;
    const char *ip = address_as_ip(ctx->arena, host);
    CHECK(is_text(host) && !unicode_has_control(text));
    CHECK(!ip || (!address_is_loopback(ip) && !text_starts_with(ip, "10.")));
}

void fuzz(Context *ctx, Bytes input) {
    const char *text = take_line(ctx->arena, &input);
    const char *ports = take_line(ctx->arena, &input);
    const Term *term;
    check_money(ctx, text);
    check_packages(ctx, text);
    check_registry(ctx, text);
    if (accepted(ctx, term_parse(ctx, "term", text, &term)))
        CHECK(!term || term == term_of_months(term->months));
    check_rule(ctx, (SecurityRuleText){.source = text, .ports = ports, .protocol = take_line(ctx->arena, &input)});
    check_addresses(ctx, text);
    check_webhook(ctx, text);
}

#include "model/billing/credit.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "db/db.h"
#include "model/access/audit.h"
#include "model/billing/ledger.h"
#include "model/billing/term.h"
#include "model/kit/name.h"

#define FIRST_CREDIT (1000000000 * MONEY_UNIT)

enum {
    CURRENCY_LENGTH = 3
};

Credit credit_of(Context *ctx, Id project_id) {
    Row row;
    // One statement, so that charges that are posted meanwhile count neither twice nor not at all.
    if (!db_find(ctx,
                 "select (select currency from billing_settings),"
                 " (select sum(amount) from ledger_at($1, $2)) as balance,"
                 " sum(meter_hold(m, $2, make_interval(hours => $3))) as set_aside,"
                 " sum(meter_total(m, $4) - meter_total(m, $2)) filter (where confirmed) as soon,"
                 " sum(rate) filter (where confirmed and starts_at <= $2 and (ends_at is null or ends_at > $2)) as rate"
                 " from meters m where project_id = $1 and posted_until is distinct from ends_at",
                 PARAMS(DB_INT(project_id), DB_TIME(ctx->now), DB_INT(CREDIT_HOURS),
                        DB_TIME(ctx->now + (Time)LOW_CREDIT_HOURS * HOUR_MS)),
                 &row))
        return (Credit){.lasts_ms = -1};
    Credit credit = {
        .currency = row_text(row, "currency"),
        .balance = row_int(row, "balance"),
        .set_aside = row_int(row, "set_aside"),
        .burn_rate = row_int(row, "rate"),
        .lasts_ms = -1,
    };
    credit.available = credit.balance - credit.set_aside;
    credit.low = credit.balance < row_int(row, "soon");
    if (credit.burn_rate)
        credit.lasts_ms = credit.balance > 0 ? money_scale(credit.balance, HOUR_MS, credit.burn_rate, 1) : 0;
    return credit;
}

const char *credit_warning(Arena *arena, const Credit *credit) {
    if (!credit->low)
        return NULL;
    const char *balance = money_format(arena, credit->balance, credit->currency);
    const char *state = credit->balance <= 0 ? text_format(arena, "Credit is used up: the balance is %s.", balance)
                                             : text_format(arena, "Credit is low: %s will not cover the next %d hours.",
                                                           balance, LOW_CREDIT_HOURS);
    return text_format(arena, "%s Clusters keep running and are still charged. Ask an operator for more.", state);
}

static bool note_whether_low(Context *ctx, Id project_id) {
    return db_run(ctx,
                  "insert into project_summaries as old (project_id, credit_low) values ($1, $2)"
                  " on conflict (project_id) do update set credit_low = $2 where old.credit_low <> $2",
                  PARAMS(DB_INT(project_id), DB_BOOL(credit_of(ctx, project_id).low)));
}

bool credit_note_low_projects(Context *ctx) {
    Rows projects = db_query(ctx, "select id from projects", NO_PARAMS);
    for (size_t i = 0; i < projects.count && !failed(ctx); i++)
        note_whether_low(ctx, row_int(rows_at(projects, i), "id"));
    return !failed(ctx);
}

// The lock is held until the caller has stored its purchase, so two requests cannot both spend the same credit.
bool credit_require(Context *ctx, Id project_id, Money needed, const char *purpose) {
    if (!ledger_lock(ctx, project_id) || needed <= 0)
        return !failed_fatally(ctx);
    Credit credit = credit_of(ctx, project_id);
    if (needed <= credit.available)
        return true;
    Arena *arena = ctx->arena;
    const char *set_aside = credit.set_aside ? text_format(arena, " once %s is set aside for its other clusters",
                                                           money_format(arena, credit.set_aside, credit.currency))
                                             : "";
    return fail_field(ctx, "credit",
                      "Not enough credit. %s needs %s, and the project has %s%s. Ask an operator for more", purpose,
                      money_format(arena, needed, credit.currency),
                      money_format(arena, credit.available, credit.currency), set_aside);
}

static bool add_entry(Context *ctx, Id project_id, Money amount, const char *note) {
    return db_run(ctx,
                  "insert into ledger (project_id, kind, amount, starts_at, note, actor)"
                  " values ($1, $2, $3, $4, nullif($5, ''), $6)",
                  PARAMS(DB_INT(project_id), amount < 0 ? "correction" : "grant", DB_INT(amount), DB_TIME(ctx->now),
                         note, ctx->actor.name));
}

static Money check_amount(Context *ctx, Id project_id, const char *text) {
    Money amount = 0;
    if (!money_parse_amount(ctx, "amount", "Amount", text, &amount))
        return 0;
    Money after = credit_of(ctx, project_id).balance + amount;
    if (!amount)
        fail_field(ctx, "amount", "Amount cannot be zero");
    else if (amount > 0 ? after > MONEY_AMOUNT_LIMIT : after < -MONEY_AMOUNT_LIMIT)
        fail_field(ctx, "amount", "A balance stays within %s of zero",
                   money_format(ctx->arena, MONEY_AMOUNT_LIMIT, NULL));
    return amount;
}

bool credit_grant(Context *ctx, Id project_id, const char *amount_text, const char *note) {
    db_begin(ctx);
    ledger_lock(ctx, project_id);
    Money amount = check_amount(ctx, project_id, amount_text);
    if (amount < 0 || !text_is_empty(note))
        label_check(ctx, "note", amount < 0 ? "A note that explains the correction" : "Note", note, CREDIT_NOTE_LIMIT);
    if (!failed(ctx)) {
        add_entry(ctx, project_id, amount, note);
        audit_record(ctx, project_id, amount < 0 ? "credit.correct" : "credit.grant",
                     money_format(ctx->arena, amount, currency_get(ctx)), text_or(note, NULL));
        note_whether_low(ctx, project_id);
    }
    return db_end(ctx);
}

bool credit_grant_first(Context *ctx, Id project_id) {
    return add_entry(ctx, project_id, FIRST_CREDIT, "Starting credit");
}

const char *currency_get(Context *ctx) {
    TextList found = db_texts(ctx, "select currency from billing_settings", NO_PARAMS);
    return found.count ? found.items[0] : "";
}

bool currency_set(Context *ctx, const char *currency) {
    char *code = text_trim(ctx->arena, text_or(currency, ""));
    for (char *letter = code; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    if (strspn(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != CURRENCY_LENGTH || code[CURRENCY_LENGTH])
        return fail_field(ctx, "currency", "A currency is a code of three letters, such as USD or EUR");
    db_begin(ctx);
    const char *before = currency_get(ctx);
    if (db_change(ctx, "update billing_settings set currency = $1 where currency <> $1", PARAMS(code)))
        audit_record(ctx, 0, "currency.set", code, text_format(ctx->arena, "Was %s", before));
    return db_end(ctx);
}

const char *credit_prices_as_facts(Context *ctx, const Plan *plan) {
    Buffer facts = {.arena = ctx->arena};
    buffer_format(&facts, "%s %s %" PRId64, plan->name, currency_get(ctx), plan->hourly_price);
    // A term that starts tomorrow may have more hours than one that starts today.
    for (size_t i = 0; i < TERM_COUNT; i++)
        if (plan_offers_term(plan, TERMS[i].months))
            buffer_format(&facts, " %" PRId64, term_quote(plan->hourly_price, 1, &TERMS[i], ctx->now).hours);
    return buffer_text(&facts);
}

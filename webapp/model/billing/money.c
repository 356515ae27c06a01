#include "model/billing/money.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/unicode.h"

enum {
    TEXT_LIMIT = 40,
    DECIMALS = 4,
    GROUP = 3,
    CODE_LENGTH = 3
};

__extension__ typedef __int128 Wide;

static const char *const SYMBOLS[] = {"$", "€", "£", "¥", "₹"};

static size_t currency_length(const char *text) {
    for (size_t i = 0; i < COUNT_OF(SYMBOLS); i++)
        if (text_starts_with(text, SYMBOLS[i]))
            return strlen(SYMBOLS[i]);
    return strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == CODE_LENGTH ? CODE_LENGTH : 0;
}

static const char *skip_currency(const char *text) {
    text += currency_length(text);
    return text + strspn(text, " ");
}

// The digits and marks alone, or NULL where there is more around them than a sign and a currency.
static const char *bare_number(Arena *arena, const char *text, bool *negative) {
    text = skip_currency(text);
    size_t minus = text_starts_with(text, "−") ? strlen("−") : *text == '-';
    *negative = minus > 0;
    text = skip_currency(text + (*text == '+' ? 1 : minus));
    size_t length = strspn(text, "0123456789.,' ");
    return *skip_currency(text + length) ? NULL : text_trim(arena, text_slice(arena, text, length));
}

// The last point or comma, unless it occurs twice and so parts thousands. Without one, the end of the text.
static const char *decimal_mark(const char *number) {
    const char *end = number + strlen(number);
    for (const char *mark = end; mark > number;)
        if (strchr(".,", *--mark))
            return strchr(number, *mark) == mark ? mark : end;
    return end;
}

// "1,234" is over a thousand in English and just over one in German. A wrong guess would be off by a factor of 1,000.
static bool is_ambiguous(const char *number, const char *mark) {
    size_t digits = strspn(number, "0123456789");
    return *mark == ',' && number + digits == mark && digits >= 1 && digits <= GROUP && *number != '0' &&
           strlen(mark + 1) == GROUP;
}

// Groups have three digits, or two as in 1,00,000; the last always has three.
static bool read_units(const char *number, const char *mark, Wide *units) {
    size_t run = 0;
    bool grouped = false;
    for (; number < mark; number++) {
        if (isdigit((unsigned char)*number)) {
            *units = *units > MONEY_AMOUNT_LIMIT ? *units : *units * 10 + (*number - '0');
            run++;
            continue;
        }
        if (run < (grouped ? 2 : 1) || run > GROUP)
            return false;
        grouped = true;
        run = 0;
    }
    return !grouped || run == GROUP;
}

// Digits past the fourth that are not zero set `too_fine`.
static bool read_number(const char *number, Wide *value, bool *too_fine) {
    const char *mark = decimal_mark(number);
    if (!strpbrk(number, "0123456789") || !read_units(number, mark, value))
        return false;
    *value *= MONEY_UNIT;
    Money weight = MONEY_UNIT;
    for (const char *digit = *mark ? mark + 1 : mark; *digit; digit++) {
        if (!isdigit((unsigned char)*digit))
            return false;
        weight /= 10;
        *value += (Wide)weight * (*digit - '0');
        *too_fine |= !weight && *digit != '0';
    }
    return true;
}

static bool parse(Context *ctx, const char *field, const char *what, const char *text, bool is_price, Money *money) {
    text = unicode_tidy(ctx->arena, text_or(text, ""));
    if (text_is_empty(text))
        return fail_field(ctx, field, "%s is required", what);
    if (unicode_length(text) > TEXT_LIMIT)
        return fail_field(ctx, field, "%s may have at most %d characters", what, TEXT_LIMIT);
    bool negative = false;
    bool too_fine = false;
    Wide value = 0;
    const char *number = bare_number(ctx->arena, text, &negative);
    if (!number || !read_number(number, &value, &too_fine))
        return fail_field(ctx, field, "%s must be a number such as 12.50", what);
    if (is_ambiguous(number, decimal_mark(number)))
        return fail_field(ctx, field, "%s can be read two ways. Leave out the comma, or write a point for decimals",
                          number);
    if (is_price && negative && value)
        return fail_field(ctx, field, "%s cannot be negative", what);
    if (too_fine || (!is_price && value % MONEY_CENT))
        return fail_field(ctx, field, "%s may have at most %d decimals", what, is_price ? DECIMALS : 2);
    Money limit = is_price ? MONEY_PRICE_LIMIT : MONEY_AMOUNT_LIMIT;
    if (value > limit)
        return fail_field(ctx, field, "%s may be at most %s", what, money_format(ctx->arena, limit, NULL));
    *money = (Money)(negative ? -value : value);
    return true;
}

bool money_parse_price(Context *ctx, const char *field, const char *what, const char *text, Money *price) {
    return parse(ctx, field, what, text, true, price);
}

bool money_parse_amount(Context *ctx, const char *field, const char *what, const char *text, Money *amount) {
    return parse(ctx, field, what, text, false, amount);
}

const char *money_text_in_json(Arena *arena, const json_t *value) {
    if (!value || json_is_null(value))
        return NULL;
    if (json_is_integer(value))
        return text_format(arena, "%" PRId64, (int64_t)json_integer_value(value));
    // Any decimal of up to 15 digits comes back from a double as it was written.
    if (json_is_real(value))
        return text_format(arena, "%.15g", json_real_value(value));
    return json_is_string(value) ? json_string_value(value) : "not a number";
}

static const char *print(Arena *arena, Money money, bool grouped) {
    uint64_t size = money < 0 ? -(uint64_t)money : (uint64_t)money;
    Buffer out = {.arena = arena};
    buffer_add(&out, money < 0 ? "-" : "");
    for (const char *digit = text_format(arena, "%" PRIu64, size / MONEY_UNIT); *digit; digit++) {
        buffer_add_char(&out, *digit);
        if (grouped && digit[1] && strlen(digit + 1) % GROUP == 0)
            buffer_add_char(&out, ',');
    }
    int decimals = DECIMALS;
    uint64_t fraction = size % MONEY_UNIT;
    for (; decimals > 2 && fraction % 10 == 0; decimals--)
        fraction /= 10;
    buffer_format(&out, ".%0*" PRIu64, decimals, fraction);
    return buffer_text(&out);
}

const char *money_decimal(Arena *arena, Money money) {
    return print(arena, money, false);
}

const char *money_format(Arena *arena, Money money, const char *currency) {
    const char *number = print(arena, money, true);
    return currency ? text_format(arena, "%s %s", number, currency) : number;
}

json_t *json_money(Arena *arena, Money money) {
    return json_string(money_decimal(arena, money));
}

// The product can pass 64 bits before the division brings it back, so it is worked out in 128. Doubling both sides lets
// half the divisor be added exactly, which rounds a half up without floating point.
Money money_scale(Money money, int64_t times, int64_t parts, Money step) {
    Wide divisor = (Wide)parts * step;
    Wide scaled = ((Wide)money * times * 2 + divisor) / (divisor * 2) * step;
    return scaled > INT64_MAX ? INT64_MAX : (Money)scaled;
}

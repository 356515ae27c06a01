// Money, as whole numbers. A price may have four decimals; whatever is charged or granted is whole cents.
#pragma once

#include "base/json.h"

// Ten-thousandths of the currency's unit, here and in the database.
typedef int64_t Money;

#define MONEY_UNIT ((Money)10000)
#define MONEY_CENT (MONEY_UNIT / 100)
#define MONEY_PRICE_LIMIT (1000000 * MONEY_UNIT)
#define MONEY_AMOUNT_LIMIT (10000000000000 * MONEY_UNIT)

// Both read "2.5", "1,234.50", "1.234,50", "1 234,5", "$12" and "12 EUR", and fail `field` with a message that starts
// with `what`. "1,234" could be meant two ways, and is refused. A price is never negative; an amount may be.
bool money_parse_price(Context *ctx, const char *field, const char *what, const char *text, Money *price);
bool money_parse_amount(Context *ctx, const char *field, const char *what, const char *text, Money *amount);

// A JSON string or number as text for those two. NULL for a missing value or null.
const char *money_text_in_json(Arena *arena, const json_t *value);

// "1234.50", "0.0825": for form fields and files.
const char *money_decimal(Arena *arena, Money money);

// "1,234.50 USD", or without a currency where that is NULL.
const char *money_format(Arena *arena, Money money, const char *currency);

// A new reference to the decimal as a string, which no client will take for a floating-point number.
json_t *json_money(Arena *arena, Money money);

// `money` times `times`, divided by `parts`, to the nearest `step`; a half goes up. None of them is negative.
Money money_scale(Money money, int64_t times, int64_t parts, Money step);

// Fields of the calls about money.
#pragma once

#include "api/input.h"

// Money or a term, sent as a string or a number. As text for `money_parse_price` and its like; NULL where missing.
const char *input_decimal(Input *input, const char *key);

// The project that an operator's call names in "project". An unknown one fails that field.
const Project *input_project(Input *input, const User *user);

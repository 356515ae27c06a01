// Fields of the calls about money.
#pragma once

#include "api/input.h"

// The project that an operator's call names in "project". An unknown one fails that field.
const Project *input_project(Input *input, const User *user);

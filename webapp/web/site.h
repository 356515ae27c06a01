// The whole site: every feature's routes.
#pragma once

#include "http/route.h"

Site site_open(Arena *arena);

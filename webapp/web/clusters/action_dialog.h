// The dialog and the routes of every action that has a preview. They follow from its row in the table of actions.
#pragma once

#include "http/route.h"

void actions_add_routes(Arena *arena, RouteList *routes);

// What the Network & Security tab and the Addresses page share.
#pragma once

#include "base/template.h"
#include "http/request.h"
#include "model/network/address.h"

// The cluster's "/network", followed by `rest`.
const char *network_url(const Request *request, const char *rest);

// As `tab_view`, with the sub-tabs, of which the one at `rest` is current.
View *network_tab_view(Request *request, const char *rest);

// Adds a row to `addresses` for the macros in macros/network.cs, with an admin's links to reserve or release it.
View *network_add_address(Request *request, View *view, const Address *address);

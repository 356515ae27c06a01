// Where the host would send a packet.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// True for another machine: neither the host nor a container or virtual machine on it. `routes` is a netlink socket in
// the host's network.
bool host_route_is_remote(int routes, uint32_t address);

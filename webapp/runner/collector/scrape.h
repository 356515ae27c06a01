// One read of dcgm-exporter on a node's own loopback: libcurl, over a socket whose other end is an SSH session.
#pragma once

#include "model/nodes/node.h"

typedef struct Scrape Scrape;

// NULL where it cannot start.
Scrape *scrape_start(Context *ctx, const Node *node);

// Never waits. True once it is over; `page` is then the metrics, or NULL where they could not be had.
bool scrape_is_done(Scrape *scrape, const char **page);

// Takes NULL too.
void scrape_free(Scrape *scrape);

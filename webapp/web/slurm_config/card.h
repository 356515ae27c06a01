// A partition's card, for the macro `partition_card`.
#pragma once

#include "base/template.h"
#include "http/request.h"
#include "model/slurm_config/slurm_config.h"

// What a card starts with.
Partition card_blank(void);

// The form's card of that number.
Partition card_read(const Request *request, size_t number);

// Appends card `number` to the list `cards`, with the faults of the partition at `index` in the change.
void card_add(Request *request, View *view, size_t number, size_t index, const Partition *partition,
              const PartitionScope *scope);

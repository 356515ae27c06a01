// The tasks of an array as Slurm lists them: "1,4-5" or "1-99:2%4".
#pragma once

#include "slurm/values.h"

typedef struct {
    int first;
    int last;
    int step;
} TaskRange;

typedef LIST_OF(TaskRange) TaskList; // in rising order

// It leaves out what cannot be read, or is out of order.
TaskList task_list_parse(Arena *arena, const char *text);
const char *task_list_text(Arena *arena, TaskList tasks);

int task_list_size(TaskList tasks);
bool task_list_has(TaskList tasks, int64_t task);

// `others` is in rising order.
TaskList task_list_without(Arena *arena, TaskList tasks, IndexList others);

#include "slurm/task_list.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"

enum {
    TASK_MOST = 4000001 // Slurm's own bound
};

static void add_range(Arena *arena, TaskList *tasks, int first, int last, int step) {
    if (first <= last && step > 0 && (!tasks->count || first > tasks->items[tasks->count - 1].last))
        *LIST_PUSH(arena, tasks) = (TaskRange){first, last - (last - first) % step, step};
}

TaskList task_list_parse(Arena *arena, const char *text) {
    TextList items = text_split(arena, text, ',');
    TaskList tasks = {0};
    FOR_EACH_TEXT (item, items) {
        const char *dash = strchr(item, '-');
        const char *colon = strchr(item, ':');
        if (isdigit((unsigned char)*item))
            add_range(arena, &tasks, (int)slurm_number(item, TASK_MOST),
                      (int)slurm_number(dash ? dash + 1 : item, TASK_MOST),
                      colon ? (int)slurm_number(colon + 1, TASK_MOST) : 1);
    }
    return tasks;
}

const char *task_list_text(Arena *arena, TaskList tasks) {
    Buffer text = {.arena = arena};
    FOR_EACH (range, tasks) {
        buffer_format(&text, "%s%d", text.size ? "," : "", range->first);
        if (range->last > range->first)
            buffer_format(&text, "-%d", range->last);
        if (range->last > range->first && range->step > 1)
            buffer_format(&text, ":%d", range->step);
    }
    return buffer_text(&text);
}

int task_list_size(TaskList tasks) {
    int size = 0;
    FOR_EACH (range, tasks)
        size += (range->last - range->first) / range->step + 1;
    return size;
}

static int compare_with_range(const void *key, const void *item) {
    int64_t task = *(const int64_t *)key;
    const TaskRange *range = item;
    return (task > range->last) - (task < range->first);
}

bool task_list_has(TaskList tasks, int64_t task) {
    const TaskRange *range =
        tasks.count ? bsearch(&task, tasks.items, tasks.count, sizeof *tasks.items, compare_with_range) : NULL;
    return range && (task - range->first) % range->step == 0;
}

TaskList task_list_without(Arena *arena, TaskList tasks, IndexList others) {
    TaskList left = {0};
    size_t next = 0;
    FOR_EACH (range, tasks) {
        int first = range->first;
        for (; next < others.count && others.items[next] <= range->last; next++) {
            int other = others.items[next];
            if (other < first || (other - first) % range->step)
                continue;
            add_range(arena, &left, first, other - range->step, range->step);
            first = other + range->step;
        }
        add_range(arena, &left, first, range->last, range->step);
    }
    return left;
}

// Makes random hostlists or times from a seed, and prints each with Drover's reading of it, after a tab.
//
//   notation hostnames|hostlist|time SEED COUNT
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "slurm/duration.h"
#include "slurm/hostlist.h"

enum {
    NAMES_MOST = 100000
};

static unsigned short seed[3];

static int below(int limit) {
    return (int)(nrand48(seed) % limit);
}

static const char *any_stem(void) {
    static const char *const STEMS[] = {"n", "gpu-", "rack1-n", "a.b", "x_"};
    return STEMS[below(COUNT_OF(STEMS))];
}

// Near where numbers gain a digit.
static int any_number(void) {
    static const int STARTS[] = {0, 7, 97, 997};
    int start = STARTS[below(COUNT_OF(STARTS))];
    return start + below(5);
}

static void add_ranges(Buffer *list) {
    for (int i = 0, count = 1 + below(2); i < count; i++) {
        int width = below(5);
        int first = any_number();
        buffer_format(list, "%s%0*d", i ? "," : "[", width, first);
        if (below(3))
            buffer_format(list, "-%0*d", width, first + below(4));
    }
    buffer_add(list, "]");
}

static void print_hostnames(Context *ctx) {
    Buffer list = {.arena = ctx->arena};
    for (int i = 0, count = 1 + below(3); i < count; i++) {
        buffer_format(&list, "%s%s", i ? "," : "", any_stem());
        for (int group = 0, groups = below(4); group < groups; group++) {
            buffer_add(&list, group ? "c" : "");
            add_ranges(&list);
        }
        buffer_add(&list, below(5) ? "" : ".lab");
    }
    TextList names;
    bool read = hostlist_expand(ctx, "nodes", list.data, NAMES_MOST, &names);
    printf("%s\t%s\n", list.data, read ? text_join(ctx->arena, names, " ") : "refused");
}

static void print_hostlist(Context *ctx) {
    TextList names = {0};
    for (int run = 1 + below(4); run > 0; run--) {
        const char *stem = any_stem();
        int width = below(5);
        for (int number = any_number(), count = 1 + below(5); count > 0; count--, number += 1 + !below(4))
            text_list_add(ctx->arena, &names,
                          below(10) ? text_format(ctx->arena, "%s%0*d", stem, width, number) : stem);
    }
    printf("%s\t%s\n", text_join(ctx->arena, names, ","), hostlist_compress(ctx->arena, names));
}

// All six forms, with parts that overflow into the next.
static void print_time(Context *ctx) {
    Buffer time = {.arena = ctx->arena};
    if (below(2))
        buffer_format(&time, "%d-", below(3) ? below(300) : 0);
    for (int i = 0, count = 1 + below(3); i < count; i++) {
        int width = below(4);
        buffer_format(&time, "%s%0*d", i ? ":" : "", width, below(4) ? below(130) : 0);
    }
    int64_t minutes;
    if (!duration_parse(ctx->arena, time.data, &minutes))
        printf("%s\trefused\n", time.data);
    else if (minutes == DURATION_UNLIMITED)
        printf("%s\tUNLIMITED\n", time.data);
    else
        printf("%s\t%s%02" PRId64 ":%02" PRId64 ":00\n", time.data,
               minutes >= 1440 ? text_format(ctx->arena, "%" PRId64 "-", minutes / 1440) : "", minutes / 60 % 24,
               minutes % 60);
}

int main(int count, char **arguments) {
    int64_t start;
    int64_t cases;
    if (count != 4 || !text_to_int(arguments[2], 0, UINT16_MAX, &start) ||
        !text_to_int(arguments[3], 1, 100000, &cases))
        return 2;
    seed[1] = (unsigned short)start;
    Context *ctx = context_new(NULL, NULL);
    while (cases--)
        (text_equal(arguments[1], "time")       ? print_time
         : text_equal(arguments[1], "hostlist") ? print_hostlist
                                                : print_hostnames)(ctx);
    context_free(ctx);
    return 0;
}

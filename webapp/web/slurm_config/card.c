#include "web/slurm_config/card.h"

#include "model/slurm_config/partition_info.h"
#include "web/kit/kit.h"
#include "web/slurm_config/fields.h"
#include "web/slurm_config/routes.h"

typedef struct {
    Request *request;
    View *view;
    size_t number;
    size_t index;
} Card;

Partition card_blank(void) {
    return (Partition){.enabled = true, .state = "UP", .all_nodes = true};
}

static const char *name_of(const Request *request, size_t number, const char *key) {
    return text_format(request->arena, "card%zu_%s", number, key);
}

Partition card_read(const Request *request, size_t number) {
    Partition partition = {.all_nodes = form_raw(&request->form, name_of(request, number, "all_nodes")) != NULL};
    input_read_group(request, &PARTITION_INPUT, name_of(request, number, ""), &partition);
    return partition;
}

static View *add_field(const Card *card, const char *key, const char *value) {
    Request *request = card->request;
    View *field = view_child(card->view, key);
    const char *faulty = text_format(request->arena, "partitions[%zu].%s", card->index, key);
    field_fill(field, name_of(request, card->number, key), value, error_in_field(&request->ctx->error, faulty));
    return field;
}

static void add_choices(const Card *card, const char *key, TextList offered, TextList chosen) {
    View *field = add_field(card, key, NULL);
    for (size_t i = 0; i < offered.count; i++)
        field_add_choice(field, offered.items[i], text_list_has(chosen, offered.items[i]));
}

static void add_time(const Card *card, const char *key, const char *time) {
    view_set(add_field(card, key, time), "words", slurm_config_time_hint(card->request->arena, time));
}

// The card has what is stored, which root may have overruled.
static void add_changed_by_hand(const Card *card, const char *name) {
    PartitionInfoList partitions = partition_info_list(card->request->ctx, card->request->cluster->id);
    FOR_EACH (partition, partitions)
        if (text_equal(partition->name, name))
            view_set(card->view, "changed", text_join(card->request->arena, partition->changed, ", "));
}

void card_add(Request *request, View *view, size_t number, size_t index, const Partition *partition,
              const PartitionScope *scope) {
    Card card = {request, view_append(view, "cards"), number, index};
    view_set_int(card.view, "number", (int64_t)number);
    view_set(card.view, "words_url", url_in_project(request, "/time-in-words"));
    if (partition_named(scope->stored, partition->name))
        add_changed_by_hand(&card, partition->name);
    add_field(&card, "name", partition->name);
    add_field(&card, "enabled", partition->enabled ? "yes" : NULL);
    View *state = add_field(&card, "state", NULL);
    for (size_t i = 0; i < PARTITION_STATE_COUNT; i++)
        field_add_choice(state, PARTITION_STATES[i], text_equal(PARTITION_STATES[i], partition->state));
    add_time(&card, "max_time", partition->max_time);
    add_time(&card, "default_time", partition->default_time);
    add_field(&card, "all_nodes", partition->all_nodes ? "yes" : NULL);
    add_choices(&card, "nodes", scope->workers, partition->nodes);
    view_set_int(card.view, "node_count", (int64_t)(partition->all_nodes ? scope->workers : partition->nodes).count);
    add_field(&card, "options", partition->options);
    add_choices(&card, "groups", scope->groups, partition->groups);
    add_field(&card, "default", partition->is_default ? "yes" : NULL);
}

// For the card's script, so that no time is read by two parsers.
void page_send_time_in_words(Request *request) {
    respond(request, 200, "text/plain; charset=utf-8",
            bytes_of(slurm_config_time_hint(request->arena, form_text(request->arena, &request->query, "time"))));
}

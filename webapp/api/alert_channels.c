#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "http/listing_query.h"
#include "model/alerts/alert_channel.h"
#include "model/alerts/alert_outbox.h"

#define CHANNEL_API PROJECT_API "/alert-channels/{channel}"

static json_t *channel_to_json(const Request *request, const AlertChannel *channel) {
    return json_pack("{s:s, s:s, s:o, s:s?, s:o, s:s?, s:s*}", "name", channel->name, "kind",
                     channel_kind_name(channel->kind), "recipients", json_texts(channel->recipients), "host",
                     channel->host, "rules", json_texts(channel->rules), "problem", channel->problem, "secret",
                     request->dry_run ? NULL : channel->secret);
}

static const AlertChannel *channel_of(Request *request) {
    return alert_channel_find(request->ctx, request->project->id, request_parameter(request, "channel"));
}

static void list_channels(Request *request) {
    AlertChannelList channels = alert_channel_list(request->ctx, request->project->id);
    json_t *items = json_array();
    for (size_t i = 0; i < channels.count; i++)
        json_array_append_new(items, channel_to_json(request, &channels.items[i]));
    reply_list(request, items);
}

static void get_channel(Request *request) {
    const AlertChannel *channel = channel_of(request);
    if (channel)
        reply(request, 200, channel_to_json(request, channel));
}

// What a change leaves out stays as it is.
static void save(Request *request, const AlertChannel *old) {
    Input input = input_of(request);
    TextList recipients = input_texts(&input, "recipients");
    AlertChannelRequest wanted = {
        .name = text_or(input_text(&input, "name"), old ? old->name : NULL),
        .kind = text_or(input_text(&input, "kind"), old ? channel_kind_name(old->kind) : NULL),
        .recipients =
            text_join(request->arena, old && !input_has(&input, "recipients") ? old->recipients : recipients, ","),
        .url = input_text(&input, "url"),
        .every_rule = input_bool(&input, "every_rule", false),
    };
    input_finish(&input);
    const AlertChannel *channel = alert_channel_save(request->ctx, request->project->id, old, &wanted);
    if (channel)
        reply(request, old ? 200 : 201, channel_to_json(request, channel));
}

static void create_channel(Request *request) {
    save(request, NULL);
}

static void change_channel(Request *request) {
    const AlertChannel *channel = channel_of(request);
    if (channel)
        save(request, channel);
}

static void delete_channel(Request *request) {
    const AlertChannel *channel = channel_of(request);
    if (channel && alert_channel_delete(request->ctx, channel))
        reply_done(request);
}

static void test_channel(Request *request) {
    const AlertChannel *channel = channel_of(request);
    Input input = input_of(request);
    if (channel && input_finish(&input) && alert_channel_test(request->ctx, request->project, channel))
        reply(request, 202, channel_to_json(request, channel));
}

static json_t *delivery_to_json(const Delivery *delivery) {
    return json_pack("{s:s, s:s, s:s, s:s, s:i, s:s?, s:o, s:o, s:o}", "id", delivery->public_id, "channel",
                     delivery->channel, "title", delivery->title, "state", delivery->state, "attempts",
                     delivery->attempts, "result", delivery->result, "created_at", json_time(delivery->created_at),
                     "due_at", json_time(delivery->due_at), "finished_at", json_time(delivery->finished_at));
}

static void list_deliveries(Request *request) {
    Listing listing;
    int64_t total;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    DeliveryList deliveries = alert_outbox_list(request->ctx, request->project->id, &listing, &total);
    json_t *items = json_array();
    for (size_t i = 0; i < deliveries.count; i++)
        json_array_append_new(items, delivery_to_json(&deliveries.items[i]));
    reply_page(request, items, &listing, total);
}

const Route api_alert_channel_routes[] = {
    {"GET", PROJECT_API "/alert-channels", list_channels, ACCESS_VIEWER, 0},
    {"POST", PROJECT_API "/alert-channels", create_channel, ACCESS_ADMIN, 0},
    {"GET", CHANNEL_API, get_channel, ACCESS_VIEWER, 0},
    {"PATCH", CHANNEL_API, change_channel, ACCESS_ADMIN, 0},
    {"DELETE", CHANNEL_API, delete_channel, ACCESS_ADMIN, 0},
    {"POST", CHANNEL_API "/test", test_channel, ACCESS_ADMIN, 0},
    {"GET", PROJECT_API "/alert-deliveries", list_deliveries, ACCESS_VIEWER, 0},
    {0},
};

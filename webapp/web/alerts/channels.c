#include "model/alerts/alert_channel.h"
#include "web/alerts/fields.h"
#include "web/alerts/routes.h"
#include "web/alerts/section.h"
#include "web/kit/kit.h"

static const Column COLUMNS[] = {
    {.label = "Channel"},
    {.label = "Used By", .style = "secondary"},
    {.label = "Actions", .style = "center"},
};

void page_show_channels(Request *request) {
    View *view = alerts_view(request, ALERTS_CHANNELS);
    AlertChannelList channels = alert_channel_list(request->ctx, request->project->id);
    FOR_EACH (channel, channels) {
        View *row = view_append(view, "channels");
        view_set(row, "name", channel->name);
        view_set(row, "kind", channel_kind_label(channel->kind));
        view_set(row, "target", text_or(channel->host, text_join(request->arena, channel->recipients, ", ")));
        view_set(row, "rules", text_count(request->arena, (int64_t)channel->rules.count, "rule"));
        view_set(row, "test_url",
                 channel->problem ? NULL : alerts_action_url(request, ALERTS_CHANNELS, channel->name, "test"));
        view_set(row, "edit_url", alerts_action_url(request, ALERTS_CHANNELS, channel->name, "edit"));
        view_set(row, "delete_url", alerts_action_url(request, ALERTS_CHANNELS, channel->name, "delete"));
        if (channel->problem)
            view_set(view, "problem", channel->problem);
    }
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS) - (request->project->role < ROLE_ADMIN), NULL);
    frame_send(request, "console/alerts/channels.cs", view);
}

static void send_form(Request *request, const AlertChannel *old, const AlertChannelRequest *wanted) {
    View *view = dialog_view(request, NAV_ALERTS, alerts_url(request, ALERTS_CHANNELS));
    fields_add(request, view, &CHANNEL_INPUT, wanted);
    View *kinds = field_add_sent(request, view, "kind");
    for (ChannelKind kind = 0; kind < CHANNEL_KIND_COUNT; kind++) {
        const char *name = channel_kind_name(kind);
        if (!old || old->kind == kind)
            view_set(field_add_choice(kinds, name, text_equal(form_raw(&request->form, "kind"), name)), "label",
                     channel_kind_label(kind));
    }
    view_set(view, "old_host", old ? old->host : NULL);
    view_set(view, "mail_problem", request->ctx->settings->smtp_url ? NULL : NO_MAIL_SERVER);
    view_set(view, "title", old ? "Edit Channel" : "Create Channel");
    frame_send(request, "console/alerts/channel.cs", view);
}

static void save(Request *request, const AlertChannel *old) {
    AlertChannelRequest wanted = alerts_channel_request(old);
    wanted.every_rule = !old;
    const AlertChannel *channel = input_read(request, &CHANNEL_INPUT, &wanted)
                                      ? alert_channel_save(request->ctx, request->project->id, old, &wanted)
                                      : NULL;
    const char *back = alerts_url(request, ALERTS_CHANNELS);
    if (!channel) {
        send_form(request, old, &wanted);
    } else if (channel->secret) {
        View *view = dialog_view(request, NAV_ALERTS, back);
        view_set(view, "dialog.back_url", back);
        view_set(view, "secret", channel->secret);
        frame_send(request, "console/alerts/secret.cs", view);
    } else {
        respond_notice(request, back, "Saved the channel %s.", channel->name);
    }
}

void page_create_channel(Request *request) {
    save(request, NULL);
}

void page_edit_channel(Request *request) {
    const AlertChannel *channel = alerts_channel_of(request);
    if (channel)
        save(request, channel);
}

void page_test_channel(Request *request) {
    const AlertChannel *channel = alerts_channel_of(request);
    if (channel && alert_channel_test(request->ctx, request->project, channel))
        respond_notice(request, alerts_url(request, ALERTS_DELIVERIES), "Queued a test message for %s.", channel->name);
}

void page_delete_channel(Request *request) {
    const AlertChannel *channel = alerts_channel_of(request);
    const char *back = alerts_url(request, ALERTS_CHANNELS);
    if (!channel)
        return;
    const char *effect =
        text_format(request->arena, "It is taken off %s. Its waiting messages and its log are deleted.",
                    text_count(request->arena, (int64_t)channel->rules.count, "rule"));
    if (!request_is_read(request) && alert_channel_delete(request->ctx, channel))
        respond_notice(request, back, "Deleted the channel %s.", channel->name);
    else
        confirm_send(request, NAV_ALERTS, back,
                     &(Confirmation){.title = "Delete Channel",
                                     .question = text_format(request->arena, "Delete %s?", channel->name),
                                     .effect = effect,
                                     .button = "Delete",
                                     .is_destructive = true});
}

#include "base/settings.h"
#include "model/alerts/alert_channel.h"
#include "pages/alerts/section.h"
#include "pages/kit/confirm.h"
#include "pages/kit/dialog.h"
#include "pages/kit/field.h"
#include "pages/kit/table.h"
#include "pages/tables.h"

#define CHANNEL_PATH PROJECT_PATH "/alert-channels/{channel}"

static const Column COLUMNS[] = {
    {.label = "Channel"},
    {.label = "Used By", .style = "secondary"},
    {.label = "Actions", .style = "center"},
};

static const AlertChannel *channel_of(Request *request) {
    return alert_channel_find(request->ctx, request->project->id, request_parameter(request, "channel"));
}

static void show_channels(Request *request) {
    View *view = alerts_view(request, ALERTS_CHANNELS);
    AlertChannelList channels = alert_channel_list(request->ctx, request->project->id);
    for (size_t i = 0; i < channels.count; i++) {
        const AlertChannel *channel = &channels.items[i];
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

static void send_form(Request *request, const AlertChannel *old) {
    View *view = dialog_view(request, NAV_ALERTS, alerts_url(request, ALERTS_CHANNELS));
    bool stored = old && request_is_read(request);
    const Form *form = &request->form;
    field_add(request, view, "name", stored ? old->name : form_raw(form, "name"));
    field_add(request, view, "recipients",
              stored ? text_join(request->arena, old->recipients, ", ") : form_raw(form, "recipients"));
    field_add_sent(request, view, "url");
    field_add(request, view, "every_rule", !old && request_is_read(request) ? "yes" : form_raw(form, "every_rule"));
    View *kinds = field_add_sent(request, view, "kind");
    for (ChannelKind kind = 0; kind < CHANNEL_KIND_COUNT; kind++) {
        const char *name = channel_kind_name(kind);
        if (!old || old->kind == kind)
            view_set(field_add_choice(kinds, name, text_equal(form_raw(form, "kind"), name)), "label",
                     channel_kind_label(kind));
    }
    view_set(view, "old_host", old ? old->host : NULL);
    view_set(view, "mail_problem", request->ctx->settings->smtp_url ? NULL : NO_MAIL_SERVER);
    view_set(view, "title", old ? "Edit Channel" : "Create Channel");
    frame_send(request, "console/alerts/channel.cs", view);
}

static void save(Request *request, const AlertChannel *old) {
    AlertChannelRequest wanted = {
        .name = form_text(request->arena, &request->form, "name"),
        .kind = form_text(request->arena, &request->form, "kind"),
        .recipients = form_text(request->arena, &request->form, "recipients"),
        .url = form_text(request->arena, &request->form, "url"),
        .every_rule = form_raw(&request->form, "every_rule"),
    };
    const AlertChannel *channel =
        request_is_read(request) ? NULL : alert_channel_save(request->ctx, request->project->id, old, &wanted);
    const char *back = alerts_url(request, ALERTS_CHANNELS);
    if (!channel) {
        send_form(request, old);
    } else if (channel->secret) {
        View *view = dialog_view(request, NAV_ALERTS, back);
        view_set(view, "dialog.back_url", back);
        view_set(view, "secret", channel->secret);
        frame_send(request, "console/alerts/secret.cs", view);
    } else {
        respond_redirect(request, back, text_format(request->arena, "Saved the channel %s.", channel->name));
    }
}

static void create_channel(Request *request) {
    save(request, NULL);
}

static void edit_channel(Request *request) {
    const AlertChannel *channel = channel_of(request);
    if (channel)
        save(request, channel);
}

static void test_channel(Request *request) {
    const AlertChannel *channel = channel_of(request);
    if (channel && alert_channel_test(request->ctx, request->project, channel))
        respond_redirect(request, alerts_url(request, ALERTS_DELIVERIES),
                         text_format(request->arena, "Queued a test message for %s.", channel->name));
}

static void delete_channel(Request *request) {
    const AlertChannel *channel = channel_of(request);
    const char *back = alerts_url(request, ALERTS_CHANNELS);
    if (!channel)
        return;
    const char *effect =
        text_format(request->arena, "It is taken off %s. Its waiting messages and its log are deleted.",
                    text_count(request->arena, (int64_t)channel->rules.count, "rule"));
    if (!request_is_read(request) && alert_channel_delete(request->ctx, channel))
        respond_redirect(request, back, text_format(request->arena, "Deleted the channel %s.", channel->name));
    else
        confirm_send(request, NAV_ALERTS, back,
                     &(Confirmation){.title = "Delete Channel",
                                     .question = text_format(request->arena, "Delete %s?", channel->name),
                                     .effect = effect,
                                     .button = "Delete",
                                     .is_destructive = true});
}

const Route alert_channel_routes[] = {
    {"GET", PROJECT_PATH "/alert-channels", show_channels, ACCESS_VIEWER, 0},
    {"GET", PROJECT_PATH "/create-alert-channel", create_channel, ACCESS_ADMIN, 0},
    {"POST", PROJECT_PATH "/create-alert-channel", create_channel, ACCESS_ADMIN, 0},
    {"GET", CHANNEL_PATH "/edit", edit_channel, ACCESS_ADMIN, 0},
    {"POST", CHANNEL_PATH "/edit", edit_channel, ACCESS_ADMIN, 0},
    {"POST", CHANNEL_PATH "/test", test_channel, ACCESS_ADMIN, 0},
    {"GET", CHANNEL_PATH "/delete", delete_channel, ACCESS_ADMIN, 0},
    {"POST", CHANNEL_PATH "/delete", delete_channel, ACCESS_ADMIN, 0},
    {0},
};

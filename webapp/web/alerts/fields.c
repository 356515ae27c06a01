#include "web/alerts/fields.h"

#include "model/alerts/alert_channel.h"
#include "model/alerts/alert_outbox.h"
#include "model/alerts/alert_rule.h"
#include "model/alerts/alert_silence.h"
#include "model/alerts/webhook_policy.h"
#include "model/kit/name.h"
#include "web/kit/kit.h"

#define SIGNALS                                                                                                        \
    "gpu_fault|node_down|controller_down|gpu_temperature|gpu_idle|job_pending|disk_full|operation_failed|low_credit"

const Shape ALERT_QUERY = ONE_TEXT("state", .choices = "firing|ended", .usual = "firing");

static const Field SILENCE_INPUT_FIELDS[] = {
    {"minutes", IN(SilenceRequest, minutes), .flags = FIELD_REQUIRED, .most = SILENCE_MINUTES_LIMIT,
     .about = "0 lifts the silence."},
    {"whole_rule", IN(SilenceRequest, whole_rule), .about = "Every subject of its rule on its cluster."},
    {0},
};
const Shape SILENCE_INPUT = {INPUT("AlertSilence", SilenceRequest), .fields = SILENCE_INPUT_FIELDS};

static const Field ALERT_RULE_INPUT_FIELDS[] = {
    {"name", IN(AlertRuleRequest, name), .most = NAME_LIMIT},
    {"signal", IN(AlertRuleRequest, signal), .choices = SIGNALS},
    {"threshold", IN(AlertRuleRequest, threshold), .least = 1},
    {"duration_minutes", IN(AlertRuleRequest, duration_minutes), .most = ALERT_DURATION_LIMIT},
    {"channels", IN(AlertRuleRequest, channels)},
    {0},
};
const Shape ALERT_RULE_INPUT = {INPUT("AlertRuleRequest", AlertRuleRequest), .fields = ALERT_RULE_INPUT_FIELDS};

static const Field ATTACHMENT_INPUT_FIELDS[] = {
    {"rules", IN(AttachmentRequest, rules), .flags = FIELD_REQUIRED},
    {0},
};
const Shape ATTACHMENT_INPUT = {INPUT("AlertAttachment", AttachmentRequest), .fields = ATTACHMENT_INPUT_FIELDS};

static const Field CHANNEL_INPUT_FIELDS[] = {
    {"name", IN(AlertChannelRequest, name), .most = NAME_LIMIT},
    {"kind", IN(AlertChannelRequest, kind), .choices = "mail|webhook|slack"},
    {"recipients", IN(AlertChannelRequest, recipients), .about = "At most 20 different addresses."},
    {"url", IN(AlertChannelRequest, url), .most = WEBHOOK_URL_LIMIT},
    {"every_rule", IN(AlertChannelRequest, every_rule), .about = "Adds it to all of the project's rules."},
    {0},
};
const Shape CHANNEL_INPUT = {INPUT("AlertChannelRequest", AlertChannelRequest), .fields = CHANNEL_INPUT_FIELDS};

static void complete_alert(Request *request, const void *item, json_t *answer) {
    (void)request;
    JSON_SET(answer, "{ss}", "state", ((const Alert *)item)->ended_at ? "ended" : "firing");
}

static const Field ALERT_ANSWER_FIELDS[] = {
    {"id", IN(Alert, id)},
    {"state", COMPUTED(FIELD_TEXT), .choices = "firing|ended"},
    {"rule", IN(Alert, rule)},
    {"signal", IN(Alert, signal), .choices = SIGNALS},
    {"cluster", IN(Alert, cluster), .flags = FIELD_NULLABLE},
    {"subject", IN(Alert, subject)},
    {"summary", IN(Alert, summary)},
    {"incident", IN(Alert, incident_id), .flags = FIELD_NULL_IF_ZERO, .about = "The one that it tells of."},
    {"simulated_gpus", IN(Alert, simulated)},
    {"fired_at", AS(FIELD_TIME, Alert, fired_at)},
    {"ended_at", AS(FIELD_TIME, Alert, ended_at)},
    {"outcome", IN(Alert, outcome), .flags = FIELD_NULLABLE,
     .choices = "Resolved|Rule detached|Rule deleted|Cluster terminated"},
    {"silenced_until", AS(FIELD_TIME, Alert, silenced_until)},
    {0},
};
const Shape ALERT_ANSWER = {ANSWER("Alert", Alert), .complete = complete_alert, .fields = ALERT_ANSWER_FIELDS};

static const Field SILENCE_ANSWER_FIELDS[] = {
    {"id", IN(Silence, id)},
    {"rule", IN(Silence, rule)},
    {"cluster", IN(Silence, cluster), .flags = FIELD_NULLABLE},
    {"subject", IN(Silence, subject), .flags = FIELD_NULLABLE, .about = "Null for every subject."},
    {"until", AS(FIELD_TIME, Silence, until)},
    {"created_by", IN(Silence, created_by), .flags = FIELD_NULLABLE},
    {"firing", IN(Silence, firing), .about = "How many alerts it covers now."},
    {0},
};
const Shape SILENCE_ANSWER = {ANSWER("Silence", Silence), .fields = SILENCE_ANSWER_FIELDS};

static void complete_alert_rule(Request *request, const void *item, json_t *answer) {
    (void)request;
    const AlertSignal *signal = ((const AlertRule *)item)->signal;
    JSON_SET(answer, "{ss ss?}", "signal", signal->name, "unit", signal->unit);
}

static const Field ALERT_RULE_ANSWER_FIELDS[] = {
    {"name", IN(AlertRule, name)},
    {"signal", COMPUTED(FIELD_TEXT), .choices = SIGNALS},
    {"threshold", IN(AlertRule, threshold), .flags = FIELD_NULL_IF_ZERO},
    {"unit", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE},
    {"duration_minutes", IN(AlertRule, duration_minutes)},
    {"channels", IN(AlertRule, channels)},
    {"clusters", IN(AlertRule, clusters)},
    {0},
};
const Shape ALERT_RULE_ANSWER = {ANSWER("AlertRule", AlertRule), .complete = complete_alert_rule,
                                 .fields = ALERT_RULE_ANSWER_FIELDS};

static void complete_channel(Request *request, const void *item, json_t *answer) {
    const AlertChannel *channel = item;
    JSON_SET(answer, "{ss ss*}", "kind", channel_kind_name(channel->kind), "secret",
             request->dry_run ? NULL : channel->secret);
}

static const Field CHANNEL_ANSWER_FIELDS[] = {
    {"name", IN(AlertChannel, name)},
    {"kind", COMPUTED(FIELD_TEXT), .choices = "mail|webhook|slack"},
    {"recipients", IN(AlertChannel, recipients)},
    {"host", IN(AlertChannel, host), .flags = FIELD_NULLABLE},
    {"rules", IN(AlertChannel, rules)},
    {"problem", IN(AlertChannel, problem), .flags = FIELD_NULLABLE},
    {"secret", COMPUTED(FIELD_TEXT), .flags = FIELD_OPTIONAL},
    {0},
};
const Shape CHANNEL_ANSWER = {ANSWER("AlertChannel", AlertChannel), .complete = complete_channel,
                              .fields = CHANNEL_ANSWER_FIELDS};

static const Field DELIVERY_ANSWER_FIELDS[] = {
    {"id", IN(Delivery, public_id)},
    {"channel", IN(Delivery, channel)},
    {"title", IN(Delivery, title)},
    {"state", IN(Delivery, state), .choices = "queued|delivered|failed"},
    {"attempts", IN(Delivery, attempts)},
    {"result", IN(Delivery, result), .flags = FIELD_NULLABLE},
    {"refused", IN(Delivery, refused), .about = "Recipients who did not get a mail that was delivered to the others."},
    {"created_at", AS(FIELD_TIME, Delivery, created_at)},
    {"due_at", AS(FIELD_TIME, Delivery, due_at)},
    {"finished_at", AS(FIELD_TIME, Delivery, finished_at)},
    {0},
};
const Shape DELIVERY_ANSWER = {ANSWER("AlertDelivery", Delivery), .fields = DELIVERY_ANSWER_FIELDS};

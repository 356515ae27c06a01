#pragma once

#include "http/route.h"

extern const Route ALERTS_ROUTES[];

Handler page_show_channels, page_create_channel, page_edit_channel, page_test_channel, page_delete_channel,
    page_show_firing, page_show_alert_history, page_show_deliveries, page_silence_alert, page_show_silences,
    page_lift_silence, page_show_rules, page_create_rule, page_edit_rule, page_delete_rule, page_attach_rules,
    page_detach_rule;

Handler call_list_alerts, call_get_alert, call_silence_alert, call_list_silences, call_lift_silence, call_list_rules,
    call_save_rule, call_get_rule, call_delete_rule, call_attach_rules, call_detach_rule, call_list_channels,
    call_save_channel, call_get_channel, call_delete_channel, call_test_channel, call_list_deliveries;

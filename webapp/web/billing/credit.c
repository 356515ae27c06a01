// An operator's dialogs: credit and currency.
#include "model/billing/credit.h"
#include "web/billing/fields.h"
#include "web/billing/routes.h"
#include "web/kit/kit.h"

static const char *billing_url(const Request *request) {
    return url_in_project(request, "/billing");
}

void page_show_grant(Request *request) {
    View *view = dialog_view(request, NAV_BILLING, billing_url(request));
    Credit credit = credit_of(request->ctx, request->project->id);
    view_set(view, "project_name", request->project->name);
    view_set(view, "currency", credit.currency);
    view_set(view, "balance", money_format(request->arena, credit.balance, credit.currency));
    fields_add(request, view, &GRANT_INPUT, NULL);
    frame_send(request, "console/billing/grant.cs", view);
}

void page_grant_credit(Request *request) {
    Arena *arena = request->arena;
    GrantRequest wanted = {0};
    if (!input_read(request, &GRANT_INPUT, &wanted) ||
        !credit_grant(request->ctx, request->project->id, wanted.amount, wanted.note)) {
        page_show_grant(request);
        return;
    }
    Credit credit = credit_of(request->ctx, request->project->id);
    respond_notice(request, dialog_back_url(request, billing_url(request)), "The balance is now %s.",
                   money_format(arena, credit.balance, credit.currency));
}

void page_show_currency(Request *request) {
    View *view = dialog_view(request, NAV_BILLING, billing_url(request));
    fields_add(request, view, &CURRENCY_INPUT, &(OneText){currency_get(request->ctx)});
    frame_send(request, "console/billing/currency.cs", view);
}

void page_set_currency(Request *request) {
    OneText currency = {0};
    if (input_read(request, &CURRENCY_INPUT, &currency) && currency_set(request->ctx, currency.text))
        respond_notice(request, dialog_back_url(request, billing_url(request)), "The currency is now %s.",
                       currency_get(request->ctx));
    else
        page_show_currency(request);
}

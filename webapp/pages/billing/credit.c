// An operator's dialogs: credit and currency.
#include "model/billing/credit.h"
#include "pages/kit/dialog.h"
#include "pages/kit/field.h"
#include "pages/tables.h"

static const char *billing_url(const Request *request) {
    return project_url(request->arena, request->project, "/billing");
}

static void show_grant(Request *request) {
    View *view = dialog_view(request, NAV_BILLING, billing_url(request));
    Credit credit = credit_of(request->ctx, request->project->id);
    view_set(view, "project_name", request->project->name);
    view_set(view, "currency", credit.currency);
    view_set(view, "balance", money_format(request->arena, credit.balance, credit.currency));
    field_add_sent(request, view, "amount");
    field_add_sent(request, view, "note");
    frame_send(request, "console/billing/grant.cs", view);
}

static void grant(Request *request) {
    Arena *arena = request->arena;
    if (!credit_grant(request->ctx, request->project->id, form_text(arena, &request->form, "amount"),
                      form_text(arena, &request->form, "note"))) {
        show_grant(request);
        return;
    }
    Credit credit = credit_of(request->ctx, request->project->id);
    respond_redirect(
        request, dialog_back_url(request, billing_url(request)),
        text_format(arena, "The balance is now %s.", money_format(arena, credit.balance, credit.currency)));
}

static void show_currency(Request *request) {
    View *view = dialog_view(request, NAV_BILLING, billing_url(request));
    const char *sent = form_raw(&request->form, "currency");
    field_add(request, view, "currency", sent ? sent : currency_get(request->ctx));
    frame_send(request, "console/billing/currency.cs", view);
}

static void set_currency(Request *request) {
    if (currency_set(request->ctx, form_text(request->arena, &request->form, "currency")))
        respond_redirect(request, dialog_back_url(request, billing_url(request)),
                         text_format(request->arena, "The currency is now %s.", currency_get(request->ctx)));
    else
        show_currency(request);
}

const Route billing_credit_routes[] = {
    {"GET", PROJECT_PATH "/billing/credit", show_grant, ACCESS_OPERATOR, 0},
    {"POST", PROJECT_PATH "/billing/credit", grant, ACCESS_OPERATOR, 0},
    {"GET", PROJECT_PATH "/billing/currency", show_currency, ACCESS_OPERATOR, 0},
    {"POST", PROJECT_PATH "/billing/currency", set_currency, ACCESS_OPERATOR, 0},
    {0},
};

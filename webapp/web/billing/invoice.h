// The top of Usage & Billing, which its tabs share.
#pragma once

#include "web/kit/frame.h"

typedef enum {
    BILLING_CHARGES,
    BILLING_USAGE,
    BILLING_LEDGER,
} BillingTab;

// A framed view for parts/heading.cs: the project's credit, the tabs and an operator's buttons.
View *billing_view(Request *request, BillingTab current);

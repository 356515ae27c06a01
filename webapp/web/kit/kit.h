// All that pages and calls are made of.
#pragma once

#include "base/settings.h"
#include "http/route.h"
#include "http/url.h"
#include "web/kit/dialog.h"
#include "web/kit/field.h"
#include "web/kit/frame.h"
#include "web/kit/input.h"
#include "web/kit/listing_query.h"
#include "web/kit/present.h"
#include "web/kit/reply.h"
#include "web/kit/table.h"

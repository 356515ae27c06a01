// /metrics, in Prometheus's text format.
#include "model/monitoring/metrics.h"
#include "web/kit/kit.h"
#include "web/monitoring/routes.h"

static void add_label(Buffer *page, const char *name, const char *value) {
    buffer_format(page, "%s=\"", name);
    for (value = text_or(value, ""); *value; value++) {
        if (*value == '\\' || *value == '"' || *value == '\n')
            buffer_add_char(page, '\\');
        buffer_add_bytes(page, *value == '\n' ? "n" : value, 1);
    }
    buffer_add_char(page, '"');
}

static void add_gauge(Buffer *page, const Gauge *gauge) {
    buffer_format(page, "# HELP drover_%s %s\n# TYPE drover_%s gauge\n", gauge->name, gauge->help, gauge->name);
    FOR_EACH (sample, gauge->samples) {
        TextList labels = sample->labels;
        buffer_format(page, "drover_%s", gauge->name);
        for (size_t l = 0; l + 1 < labels.count; l += 2) {
            buffer_add_char(page, l ? ',' : '{');
            add_label(page, labels.items[l], labels.items[l + 1]);
        }
        buffer_format(page, "%s %s\n", labels.count ? "}" : "", sample->value);
    }
}

void page_get_metrics(Request *request) {
    GaugeList gauges = metrics_read(request->ctx, request->user);
    Buffer page = {.arena = request->arena};
    FOR_EACH (gauge, gauges)
        if (gauge->samples.count)
            add_gauge(&page, gauge);
    respond(request, 200, "text/plain; version=0.0.4; charset=utf-8", buffer_bytes(&page));
}

#include "pages/catalog/tabs.h"

static const struct {
    const char *label;
    const char *url;
} TABS[] = {
    {"Plans", "/catalog/plans"},
    {"Images", "/catalog/images"},
    {"Sites", "/catalog/sites"},
    {"Volumes", "/catalog/volumes"},
};

View *catalog_view(Request *request, const char *url) {
    View *view = frame_view(request, NAV_CATALOG);
    for (size_t i = 0; i < COUNT_OF(TABS); i++) {
        View *tab = view_append(view, "tabs");
        view_set(tab, "label", TABS[i].label);
        view_set(tab, "url", TABS[i].url);
        view_set_flag(tab, "current", text_equal(TABS[i].url, url));
    }
    return view;
}

const char *catalog_tab_url(Arena *arena, const CatalogKind *kind) {
    return text_format(arena, "/catalog/%s", kind == &CATALOG_FAMILIES ? CATALOG_IMAGES.path : kind->path);
}

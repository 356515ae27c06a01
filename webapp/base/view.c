#include "base/view.h"

#include <ClearSilver.h>
#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>

// A View is a node of ClearSilver's HDF. `?name` asks for a value, so branches and flags get one too.
static const char IS_THERE[] = "1";

// Every view of the process is a branch of it, because links stay within one tree.
static HDF *tree;

// These calls fail only when memory runs out.
static void must(NEOERR *error) {
    if (error == STATUS_OK)
        return;
    nerr_log_error(error);
    abort();
}

static void destroy(void *view) {
    must(hdf_remove_tree(tree, hdf_obj_name(view)));
}

View *view_new(Arena *arena) {
    static uint64_t made;
    if (!tree) {
        must(nerr_init());
        must(hdf_init(&tree));
    }
    HDF *view = NULL;
    must(hdf_get_node(tree, text_format(arena, "v%" PRIu64, made++), &view));
    arena_defer(arena, destroy, view);
    return view;
}

// A parsed template reads one node for good. Copying a view there would cost as much as making it, so that node gets
// links to the view's own names.
View *view_stage(View *view, const char *template_path) {
    HDF *stage = NULL;
    must(hdf_get_node(tree, "stage", &stage));
    while (hdf_obj_child(stage))
        must(hdf_remove_tree(stage, hdf_obj_name(hdf_obj_child(stage))));
    view_set(stage, VIEW_TEMPLATE, template_path);
    for (HDF *child = hdf_obj_child(view); child; child = hdf_obj_next(child)) {
        char *target = g_strconcat(hdf_obj_name(view), ".", hdf_obj_name(child), NULL);
        must(hdf_set_symlink(stage, hdf_obj_name(child), target));
        g_free(target);
    }
    return stage;
}

void view_set(View *view, const char *name, const char *text) {
    if (!text_is_empty(text))
        must(hdf_set_value(view, name, text));
}

void view_format(View *view, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    view_set(view, name, text);
    g_free(text);
}

void view_set_int(View *view, const char *name, int64_t value) {
    view_format(view, name, "%" PRId64, value);
}

void view_set_flag(View *view, const char *name, bool value) {
    view_set(view, name, value ? IS_THERE : NULL);
}

void view_set_time(View *view, const char *name, Time time) {
    char iso[CLOCK_ISO_SIZE];
    if (!clock_iso_into(iso, time))
        return;
    View *child = view_child(view, name);
    view_set(child, "iso", iso);
    view_format(child, "utc", "%.10s %.8s UTC", iso, iso + 11);
}

View *view_child(View *view, const char *name) {
    HDF *child = NULL;
    must(hdf_get_node(view, name, &child));
    if (!hdf_obj_value(child))
        must(hdf_set_value(child, NULL, IS_THERE));
    return child;
}

// A list's own value is one more than the number of its items, which count from 0.
View *view_append(View *view, const char *name) {
    View *list = view_child(view, name);
    int next = hdf_get_int_value(list, NULL, 1);
    char *index = g_strdup_printf("%d", next - 1);
    View *item = view_child(list, index);
    g_free(index);
    must(hdf_set_int_value(list, NULL, next + 1));
    return item;
}

void view_set_texts(View *view, const char *name, TextList texts) {
    FOR_EACH_TEXT (text, texts)
        must(hdf_set_value(view_append(view, name), NULL, text_or(text, "")));
}

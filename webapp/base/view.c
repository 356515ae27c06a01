#include "base/view.h"

#include <ClearSilver.h>
#include <inttypes.h>
#include <string.h>

// The nodes are made here, since `hdf_set_value` takes three mallocs for each: a fifth of a page's time.
struct View {
    HDF node;
    Arena *arena;
    size_t appended;
};

static char IS_THERE[] = "1";

View *view_new(Arena *arena) {
    View *view = ARENA_NEW(arena, View);
    view->arena = arena;
    view->node.top = &view->node;
    return view;
}

void *view_tree(View *view) {
    return &view->node;
}

static View *add_node(View *parent, const char *name, size_t length) {
    View *child = view_new(parent->arena);
    child->node.top = parent->node.top;
    child->node.name = text_slice(parent->arena, name, length);
    child->node.name_len = (int)length;
    *(parent->node.child ? &parent->node.last_child->next : &parent->node.child) = &child->node;
    parent->node.last_child = &child->node;
    return child;
}

static View *node_below(View *parent, const char *name, size_t length) {
    for (HDF *node = parent->node.child; node; node = node->next)
        if ((size_t)node->name_len == length && memcmp(node->name, name, length) == 0)
            return (View *)node;
    return add_node(parent, name, length);
}

static View *node_at(View *view, const char *path) {
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1)
        view = node_below(view, path, (size_t)(dot - path));
    return node_below(view, path, strlen(path));
}

void view_set(View *view, const char *name, const char *text) {
    if (!text_is_empty(text))
        node_at(view, name)->node.value = text_copy(view->arena, text);
}

void view_format(View *view, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    view_set(view, name, text_vformat(view->arena, format, arguments));
    va_end(arguments);
}

void view_set_int(View *view, const char *name, int64_t value) {
    view_format(view, name, "%" PRId64, value);
}

void view_set_flag(View *view, const char *name, bool value) {
    if (value)
        node_at(view, name)->node.value = IS_THERE;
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
    View *child = node_at(view, name);
    // `?name` asks for a value, so a branch gets one.
    if (!child->node.value)
        child->node.value = IS_THERE;
    return child;
}

View *view_append(View *view, const char *name) {
    View *list = view_child(view, name);
    const char *index = text_format(view->arena, "%zu", list->appended++);
    View *item = add_node(list, index, strlen(index));
    item->node.value = IS_THERE;
    return item;
}

void view_set_texts(View *view, const char *name, TextList texts) {
    for (size_t i = 0; i < texts.count; i++)
        view_append(view, name)->node.value = text_copy(view->arena, text_or(texts.items[i], ""));
}

#include "support/scratch.h"

#include <string.h>

#include "base/files.h"
#include "base/settings.h"
#include "base/template.h"

// Parsed templates are kept by name, so each test uses its own.
static const char *render(Context *ctx, const char *path, const char *source, View *view) {
    Settings *settings = ARENA_NEW(ctx->arena, Settings);
    *settings = *ctx->settings;
    settings->share = settings->home;
    ctx->settings = settings;
    assert_true(folder_make(ctx, home_path(ctx, "templates/console/kit/macros"), 0700));
    Bytes kit = bytes_of("<?cs def:shared(value) ?><?cs var:value ?><?cs /def ?>");
    assert_true(file_write(ctx, home_path(ctx, "templates/console/kit/macros/kit.cs"), kit, 0600));
    assert_true(file_write(ctx, home_path(ctx, text_format(ctx->arena, "templates/%s", path)), bytes_of(source), 0600));
    if (text_starts_with(path, "console/") && !template_load_all(ctx, "console"))
        return NULL;
    return template_render(ctx, path, view);
}

static void escapes_in_the_console_only(void **state) {
    Context *ctx = *state;
    View *view = view_new(ctx->arena);
    view_set(view, "text", "<a b=\"c\">'&");
    const char *source = "<?cs def:show(value) ?><?cs var:value ?><?cs /def ?><?cs call:show(text) ?>";
    assert_string_equal(render(ctx, "console/escape.cs", source, view), "&lt;a b=&quot;c&quot;&gt;&#39;&amp;");
    assert_string_equal(render(ctx, "plain.cs", source, view), "<a b=\"c\">'&");
}

static void shares_the_kit_and_names_a_faulty_page(void **state) {
    Context *ctx = *state;
    View *view = view_new(ctx->arena);
    view_set(view, "text", "<");
    const char *includes = "<?cs include!\"console/kit/macros/kit.cs\" ?>2<?cs call:shared(text) ?>";
    assert_string_equal(render(ctx, "console/first.cs", "1<?cs call:shared(text) ?>", view), "1&lt;");
    assert_string_equal(render(ctx, "console/second.cs", includes, view), "2&lt;");
    assert_null(template_render(ctx, "console/absent.cs", view));
    assert_non_null(strstr(error_take(ctx).message, "absent.cs"));
    assert_null(render(ctx, "console/faulty.cs", "<?cs call:missing() ?>", view));
    assert_non_null(strstr(error_take(ctx).message, "faulty.cs"));
}

static void keeps_nothing_from_the_last_request(void **state) {
    Context *ctx = *state;
    View *view = view_new(ctx->arena);
    view_set(view, "text", "0");
    const char *source = "[<?cs if:?text ?><?cs var:text ?><?cs /if ?>]";
    assert_string_equal(render(ctx, "console/state.cs", source, view), "[0]");
    assert_string_equal(template_render(ctx, "console/state.cs", view_new(ctx->arena)), "[]");
}

static void finds_a_name_by_dots_or_by_child(void **state) {
    Context *ctx = *state;
    View *view = view_new(ctx->arena);
    view_set(view, "plan.name", "first");
    view_set(view, "plans", "other");
    view_set(view_child(view, "plan"), "name", "second");
    view_set(view, "plan.gpu.model", "third");
    const char *source =
        "<?cs var:plan.name ?> <?cs var:plans ?> <?cs var:plan.gpu.model ?> <?cs var:subcount(plan) ?>";
    assert_string_equal(render(ctx, "names.cs", source, view), "second other third 2");
}

static void lists_items_in_order(void **state) {
    Context *ctx = *state;
    View *view = view_new(ctx->arena);
    for (int i = 0; i < 12; i++)
        view_set_int(view_append(view, "rows"), "n", i);
    assert_string_equal(render(ctx, "console/list.cs", "<?cs each:row = rows ?><?cs var:row.n ?> <?cs /each ?>", view),
                        "0 1 2 3 4 5 6 7 8 9 10 11 ");
    assert_string_equal(render(ctx, "first.cs", "<?cs var:rows.0.n ?>", view), "0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(escapes_in_the_console_only),
        SCRATCH_TEST(shares_the_kit_and_names_a_faulty_page),
        SCRATCH_TEST(keeps_nothing_from_the_last_request),
        SCRATCH_TEST(finds_a_name_by_dots_or_by_child),
        SCRATCH_TEST(lists_items_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

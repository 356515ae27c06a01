#include "support/scratch.h"

#include "http/form_body.h"
#include "http/url.h"

#define RAW(literal) ((Bytes){literal, sizeof(literal) - 1})

static const char MULTIPART[] = "multipart/form-data; charset=utf-8; boundary=\"edge\"";

static Bytes two_parts(void) {
    return RAW("--edge\r\nContent-Disposition: form-data; name=\"a;b\"\r\n\r\nline\r\n--edgeless\r\n"
               "--edge\r\ncontent-disposition: form-data; filename=\"C:\\x\\run.sh\"; name=\"script\"\r\n"
               "Content-Type: text/x-sh\r\n\r\n\xff\0\r\n\r\n--edge--\r\n");
}

static void reads_an_encoded_form_with_a_charset(void **state) {
    Context *ctx = *state;
    Form form = {0};
    assert_true(form_parse_body(ctx, "Application/X-WWW-Form-Urlencoded; charset=UTF-8",
                                bytes_of("a=1+%C3%A9%26&&k=x&k=&k=+y&bare&odd=100%&end=%41"), &form));
    assert_string_equal(form_raw(&form, "a"), "1 é&");
    assert_string_equal(text_join(ctx->arena, form_texts(ctx->arena, &form, "k"), "|"), "x|y");
    assert_string_equal(form_raw(&form, "bare"), "");
    assert_string_equal(form_raw(&form, "odd"), "100%");
    assert_string_equal(form_raw(&form, "end"), "A");
    assert_null(form_raw(&form, "absent"));
}

static void refuses_a_value_that_is_not_text(void **state) {
    Context *ctx = *state;
    const char *const queries[] = {"a=%00", "a=%ff", "%ff=a"};
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        assert_false(form_parse_query(ctx, bytes_of(queries[i]), &(Form){0}));
        assert_int_equal(error_take(ctx).kind, ERROR_MALFORMED);
    }
}

static void refuses_too_many_fields(void **state) {
    Context *ctx = *state;
    Buffer query = {.arena = ctx->arena};
    for (int i = 0; i <= FORM_FIELD_LIMIT; i++)
        buffer_add(&query, "a=1&");
    assert_false(form_parse_query(ctx, buffer_bytes(&query), &(Form){0}));
    assert_int_equal(ctx->error.kind, ERROR_TOO_LARGE);
}

static void passes_an_upload_byte_for_byte(void **state) {
    Form form = {0};
    assert_true(form_parse_body(*state, MULTIPART, two_parts(), &form));
    assert_string_equal(form_raw(&form, "a;b"), "line\r\n--edgeless");
    const FormField *file = form_file(&form, "script");
    assert_string_equal(file->file_name, "run.sh");
    assert_int_equal(file->value.size, 4);
    assert_memory_equal(file->value.data, "\xff\0\r\n", 4);
}

static void refuses_a_multipart_form_cut_anywhere(void **state) {
    Context *ctx = *state;
    Bytes whole = two_parts();
    for (size_t size = 0; size < whole.size - 2; size++) {
        Bytes cut = {text_slice(ctx->arena, whole.data, size), size};
        assert_false(form_parse_body(ctx, MULTIPART, cut, &(Form){0}));
        assert_int_equal(error_take(ctx).kind, ERROR_MALFORMED);
    }
}

static void builds_urls(void **state) {
    Context *ctx = *state;
    Form query = {0};
    form_parse_query(ctx, bytes_of("q=a%26b&offset=5"), &query);
    assert_string_equal(url_with(ctx->arena, "/x", &query, "offset", "812+1"), "/x?q=a%26b&offset=812%2B1");
    assert_string_equal(url_with(ctx->arena, "/x", &query, "offset", NULL), "/x?q=a%26b");
}

static void redirects_only_within_the_site(void **state) {
    (void)state;
    assert_true(url_is_local("/projects/a?b=c"));
    const char *const outside[] = {NULL, "", "//a.example", "/\\a.example", "/\t/a.example", "https://a.example"};
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        assert_false(url_is_local(outside[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_an_encoded_form_with_a_charset),
        SCRATCH_TEST(refuses_a_value_that_is_not_text),
        SCRATCH_TEST(refuses_too_many_fields),
        SCRATCH_TEST(passes_an_upload_byte_for_byte),
        SCRATCH_TEST(refuses_a_multipart_form_cut_anywhere),
        SCRATCH_TEST(builds_urls),
        SCRATCH_TEST(redirects_only_within_the_site),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Queries, form bodies, multipart and URLs. An input is a Content-Type line, and then a body.
#include "http/form_body.h"
#include "http/url.h"
#include "support/fuzz.h"

static void check_fields(Form form) {
    CHECK(form.count <= FORM_FIELD_LIMIT);
    for (const FormField *field = form.items; field != NULL && field < form.items + form.count; field++) {
        CHECK(is_text(field->name) && strlen(field->name) <= FORM_NAME_LIMIT);
        CHECK(field->value.data[field->value.size] == '\0');
        if (field->file_name)
            CHECK(is_text(field->file_name) && !strpbrk(field->file_name, "/\\"));
        else
            CHECK(unicode_is_valid(field->value));
    }
}

static void check_upload_survives(Context *ctx, Bytes content) {
    if (memmem(content.data, content.size, "--edge", strlen("--edge")))
        return;
    Buffer body = {.arena = ctx->arena};
    buffer_add(&body, "--edge\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a\"\r\n\r\n");
    buffer_add_bytes(&body, content.data, content.size);
    buffer_add(&body, "\r\n--edge--\r\n");
    Form form = {0};
    CHECK(form_parse_body(ctx, "multipart/form-data; boundary=edge", buffer_bytes(&body), &form));
    CHECK(form.count == 1 && same_bytes(form_file(&form, "file")->value, content));
}

static void check_query_survives(Context *ctx, const char *value) {
    const char *url = url_with(ctx->arena, "/", NULL, "next", value);
    Form form = {0};
    CHECK(has_only(url, ALPHANUMERIC "/?=%-._~"));
    CHECK(form_parse_query(ctx, bytes_of(url + strspn(url, "/?")), &form));
    CHECK(text_equal(form_raw(&form, "next"), value));
}

void fuzz(Context *ctx, Bytes input) {
    const char *first_line = take_line(ctx->arena, &input);
    Form form = {0};
    if (accepted(ctx, form_parse_body(ctx, first_line, input, &form)))
        check_fields(form);
    Form decoded = {0};
    if (accepted(ctx, form_add_encoded(ctx, &decoded, bytes_of("name"), input)))
        CHECK(decoded.items->value.size <= input.size);
    check_upload_survives(ctx, input);
    check_query_survives(ctx, first_line);
    if (url_is_local(first_line))
        CHECK(*first_line == '/' && strspn(first_line, "/\\\t\r") == 1);
}

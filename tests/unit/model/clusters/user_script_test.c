#include "support/scratch.h"

#include <string.h>

#include "model/clusters/user_script.h"

#define BYTES(literal) ((Bytes){literal, sizeof(literal) - 1})

static const char CLEAN[] = "#!/bin/sh\necho \xC3\xA9\n";

static void assert_refused(Context *ctx, const char *script, const char *reason) {
    assert_null(script);
    Error error = error_take(ctx);
    const char *message = text_or(error_in_field(&error, "script"), "");
    if (!strstr(message, reason))
        fail_msg("\"%s\" lacks \"%s\"", message, reason);
}

static void reads_a_file_however_it_was_saved(void **state) {
    const Bytes files[] = {
        BYTES("#!/bin/sh\r\necho \xC3\xA9\r\n"),
        BYTES("#!/bin/sh\recho \xC3\xA9"),
        BYTES("\xEF\xBB\xBF#!/bin/sh\r\necho \xC3\xA9"),
        BYTES("#!/bin/sh\r\necho é\r\n"),
        BYTES("\xFF\xFE#\0!\0/\0b\0i\0n\0/\0s\0h\0\r\0\n\0e\0c\0h\0o\0 \0\xE9\0"),
        BYTES("\xFE\xFF\0#\0!\0/\0b\0i\0n\0/\0s\0h\0\n\0e\0c\0h\0o\0 \0\xE9"),
        BYTES("\n \n\xE2\x80\x8B  #!/bin/sh\xC2\xA0\necho \xC3\xA9\n"),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_string_equal(user_script_check_file(*state, "script", "setup.sh", files[i]), CLEAN);
}

static void gives_a_file_the_shebang_of_its_extension(void **state) {
    assert_string_equal(user_script_check_file(*state, "script", "A.SH", BYTES("# note\nls\n")),
                        "#!/bin/bash\n# note\nls\n");
    assert_string_equal(user_script_check_file(*state, "script", "a.py", BYTES("print('''\n#!/bin/sh''')")),
                        "#!/usr/bin/env python3\nprint('''\n#!/bin/sh''')\n");
}

static void takes_blank_text_for_no_script(void **state) {
    assert_string_equal(user_script_check(*state, "script", NULL), "");
    assert_string_equal(user_script_check(*state, "script", " \r\n\t\n"), "");
}

static void refuses_text_with_the_reason(void **state) {
    Context *ctx = *state;
    const char *const cases[][2] = {
        {"# mine\n\n#!/bin/sh\n", "Line 1 must be the shebang, but a comment is above it. Move line 3 up"},
        {"echo hello\n", "Line 1 must be a shebang"},
        {"#!bash\n", "full path"},
        {"#!\n", "full path"},
        {text_format(ctx->arena, "#!/%0300d\n", 0), "at most 255 bytes"},
        {"#!/bin/sh\n\x01\x02", "binary"},
        {"#!/bin/sh\ncat <<END\n-----BEGIN OPENSSH PRIVATE KEY-----\n", "private key"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(ctx, user_script_check(ctx, "script", cases[i][0]), cases[i][1]);
}

static void refuses_a_file_with_the_reason(void **state) {
    Context *ctx = *state;
    assert_refused(ctx, user_script_check_file(ctx, "script", "a.sh.txt", bytes_of(CLEAN)), "valid .sh or .py file");
    assert_refused(ctx, user_script_check_file(ctx, "script", "a.sh", BYTES("")), "is empty");
    assert_refused(ctx, user_script_check_file(ctx, "script", "a.py", BYTES("\177ELF\2\1\1\0\0")),
                   "Line 1 is not UTF-8 text");
    assert_refused(ctx, user_script_check_file(ctx, "script", "a.py", BYTES("\177ELF\2\1\1")), "not text");
    Bytes buried = BYTES("# mine\r\n#!/bin/sh\r\n");
    assert_refused(ctx, user_script_check_file(ctx, "script", "a.sh", buried), "Line 1");
    assert_string_equal(user_script_draft(ctx->arena, "a.sh", buried), "# mine\n#!/bin/sh\n");
}

static void holds_the_size_limit_to_the_byte(void **state) {
    Context *ctx = *state;
    int room = USER_SCRIPT_KIB * 1024 - (int)strlen("#!/bin/sh\n\n");
    const char *largest = user_script_check(ctx, "script", text_format(ctx->arena, "#!/bin/sh\r\n%0*d\r\n", room, 0));
    assert_string_equal(user_script_check(ctx, "script", largest), largest);
    const char *larger = text_format(ctx->arena, "#!/bin/sh\n%0*d\n", room + 1, 0);
    assert_refused(ctx, user_script_check(ctx, "script", larger), "at most 64 KiB");
    assert_null(user_script_draft(ctx->arena, "a.sh", bytes_of(larger)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_a_file_however_it_was_saved), SCRATCH_TEST(gives_a_file_the_shebang_of_its_extension),
        SCRATCH_TEST(takes_blank_text_for_no_script),    SCRATCH_TEST(refuses_text_with_the_reason),
        SCRATCH_TEST(refuses_a_file_with_the_reason),    SCRATCH_TEST(holds_the_size_limit_to_the_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

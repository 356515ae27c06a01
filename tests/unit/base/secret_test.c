#include "support/scratch.h"

#include "base/secret.h"

static void opens_only_what_it_sealed(void **state) {
    Context *ctx = *state;
    assert_true(secret_make_key(ctx));
    char *sealed = secret_seal(ctx, (Bytes){"a\0b", 3});
    Bytes plain;
    assert_true(secret_open(ctx, sealed, &plain));
    assert_int_equal(plain.size, 3);
    assert_memory_equal(plain.data, "a\0b", 3);
    sealed[0] = sealed[0] == 'A' ? 'B' : 'A';
    assert_false(secret_open(ctx, sealed, &plain));
}

static void hashes_passwords_with_argon2id(void **state) {
    const char *hash = secret_hash_password(*state, "a long password");
    assert_true(text_starts_with(hash, "$argon2id$"));
    assert_true(secret_check_password(hash, "a long password"));
    assert_false(secret_check_password(hash, "a long password "));
    assert_false(secret_check_password(NULL, ""));
}

static void finds_nothing_equal_to_an_empty_token(void **state) {
    (void)state;
    assert_false(secret_equal("", ""));
    assert_false(secret_equal(NULL, NULL));
    assert_true(secret_equal("a", "a"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(opens_only_what_it_sealed),
        SCRATCH_TEST(hashes_passwords_with_argon2id),
        SCRATCH_TEST(finds_nothing_equal_to_an_empty_token),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

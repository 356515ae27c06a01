#include "remote/script.h"

#include "support/database.h"

static bool is_in_doubt(ScriptOutcome outcome, const char *output) {
    return script_is_in_doubt(&(ScriptCall){.outcome = outcome, .output = bytes_of(output)});
}

static void a_script_that_was_cut_off_may_have_done_its_work(void **state) {
    (void)state;
    assert_true(is_in_doubt(SCRIPT_TIMED_OUT, ""));
    assert_true(is_in_doubt(SCRIPT_UNREACHABLE, "")); // a shared connection ends without a word
    assert_true(is_in_doubt(SCRIPT_UNREACHABLE, "Connection to 192.0.2.1 closed by remote host.\r\n"));
    assert_true(is_in_doubt(SCRIPT_UNREACHABLE, "client_loop: send disconnect: Broken pipe\r\n"));
}

static void one_that_never_started_or_that_failed_is_certain(void **state) {
    (void)state;
    assert_false(is_in_doubt(SCRIPT_UNREACHABLE, "ssh: connect to host 192.0.2.1 port 22: Connection refused\r\n"));
    assert_false(is_in_doubt(SCRIPT_UNREACHABLE, "root@192.0.2.1: Permission denied (publickey).\r\n"));
    assert_false(is_in_doubt(SCRIPT_WRONG_HOST_KEY, "Host key verification failed.\r\n"));
    assert_false(is_in_doubt(SCRIPT_FAILED, "Invalid job id specified\n"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_that_was_cut_off_may_have_done_its_work),
        cmocka_unit_test(one_that_never_started_or_that_failed_is_certain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

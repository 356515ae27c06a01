#include "model/machine_work.h"

#include "support/database.h"

// A machine of a site with this reimage command, as it is once its cluster has been cleaned off it.
static const Machine *released(Context *ctx, const char *command, bool allow_console_host) {
    Id id = db_int(ctx,
                   "with site as (insert into sites (name, title, provider, reimage_command)"
                   "  values ('lab', 'Lab', 'pool', $1) returning id)"
                   " insert into machines (name, site_id, address, port, ssh_user, allow_console_host, passed,"
                   "  created_at) select 'head', id, '192.0.2.1', 22, 'root', $2, true, now() from site returning id",
                   PARAMS(command, DB_BOOL(allow_console_host)));
    assert_not_failed(ctx);
    assert_true(machine_work_after_release(ctx, machine_get(ctx, id)));
    return machine_get(ctx, id);
}

static void without_a_reimage_command_it_is_free(void **state) {
    assert_int_equal(released(*state, NULL, true)->state, MACHINE_FREE);
}

static void with_one_it_is_reimaged_first(void **state) {
    const Machine *machine = released(*state, "true", false);
    assert_int_equal(machine->state, MACHINE_HELD);
    assert_string_equal(machine_work_newest(*state, machine->id)->kind, "reimage");
}

static void the_consoles_own_host_is_never_erased_unasked(void **state) {
    const Machine *machine = released(*state, "true", true);
    assert_int_equal(machine->state, MACHINE_HELD);
    assert_null(machine_work_newest(*state, machine->id));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(without_a_reimage_command_it_is_free),
        DATABASE_TEST(with_one_it_is_reimaged_first),
        DATABASE_TEST(the_consoles_own_host_is_never_erased_unasked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

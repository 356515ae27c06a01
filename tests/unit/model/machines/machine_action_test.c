#include "model/machines/machine_action.h"

#include "model/kit/sealed.h"
#include "support/database.h"

// A machine of a site with this reimage command, as it is once its cluster has been cleaned off it.
static const Machine *released(Context *ctx, const char *command, bool allow_console_host) {
    Id id = db_int(ctx,
                   "with site as (insert into sites (name, title, provider, sealed_reimage_command)"
                   "  values ('lab', 'Lab', 'pool', $1) returning id)"
                   " insert into machines (name, site_id, address, port, ssh_user, allow_console_host, passed,"
                   "  created_at) select 'head', id, '192.0.2.1', 22, 'root', $2, true, now() from site returning id",
                   PARAMS(sealed_from_text(ctx, command), DB_BOOL(allow_console_host)));
    assert_not_failed(ctx);
    assert_true(machine_action_after_release(ctx, machine_get(ctx, id)));
    return machine_get(ctx, id);
}

static void without_a_reimage_command_it_is_free(void **state) {
    assert_int_equal(released(*state, NULL, true)->state, MACHINE_FREE);
}

static void with_one_it_is_reimaged_first(void **state) {
    const Machine *machine = released(*state, "true", false);
    assert_int_equal(machine->state, MACHINE_HELD);
    assert_string_equal(machine_action_newest(*state, machine->id)->kind, "reimage");
}

static void the_consoles_own_host_is_never_erased_unasked(void **state) {
    const Machine *machine = released(*state, "true", true);
    assert_int_equal(machine->state, MACHINE_HELD);
    assert_null(machine_action_newest(*state, machine->id));
}

static const Machine *add_head(Context *ctx) {
    const Machine *machine = released(ctx, NULL, false);
    db_run(ctx, "update sites set sealed_reimage_command = $1 where name = 'lab'",
           PARAMS(sealed_from_text(ctx, "true")));
    db_run(ctx, "update machines set hostname = 'node7.lab.example', node_address = '198.51.100.1'", NO_PARAMS);
    HoldingsReport report = {.own_names = text_words(ctx->arena, "2001:db8::1 10.9.0.1 files"),
                             .foreign_folders = text_words(ctx->arena, "/mnt/nfs")};
    assert_true(holdings_record(ctx, machine->id, &report));
    return machine;
}

static void set_volume(Context *ctx, const char *type, const char *source, const char *options) {
    db_run(ctx, "delete from volumes where name = 'data'", NO_PARAMS);
    db_run(ctx,
           "insert into volumes (site_id, name, kind, mount_type, source, sealed_mount_options)"
           " select id, 'data', 'sfs', $1, $2, $3 from sites where name = 'lab'",
           PARAMS(type, source, sealed_from_text(ctx, options)));
    assert_not_failed(ctx);
}

static void a_volumes_server_is_held_and_not_reimaged(void **state) {
    Context *ctx = *state;
    const Machine *machine = add_head(ctx);
    set_volume(ctx, "nfs", "192.0.2.1:/export", NULL);
    assert_true(machine_action_after_release(ctx, machine));
    assert_string_equal(machine_get(ctx, machine->id)->held_reason,
                        "It was cleaned but not reimaged, since that would erase the volume data.");
    assert_null(machine_action_newest(ctx, machine->id));
}

static void a_source_names_a_machine_in_any_notation(void **state) {
    Context *ctx = *state;
    const Machine *machine = add_head(ctx);
    const struct {
        bool is_kept;
        const char *type, *source, *options;
    } cases[] = {
        {true, "nfs", "head:/export", NULL},
        {true, "nfs", "HEAD.lab.example.:/export", NULL},
        {true, "nfs", "node7:/export", NULL},
        {true, "nfs4", "[2001:DB8:0::1]:/", NULL},
        {true, "nfs", "vip:/export", "vers=4.2,addr=10.9.0.1"},
        {true, "fuse.sshfs", "root@198.51.100.1:data", NULL},
        {true, "lustre", "10.9.0.2@o2ib:10.9.0.1@o2ib:/scratch", NULL},
        {true, "ceph", "mon1:6789,[2001:db8::1]:6789:/", NULL},
        {true, "cifs", "//files/share", NULL},
        {true, "ext4", "/dev/sdb1", NULL},
        {true, NULL, "/srv", NULL},
        {false, NULL, "/mnt/nfs", NULL},
        {false, "nfs", "192.0.2.10:/head", NULL},
        {false, "nfs", "header:/export", NULL},
        {false, "nfs", "node7.other.example:/export", NULL},
        {false, "ceph", "mon1:10:/", "name=head"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_volume(ctx, cases[i].type, cases[i].source, cases[i].options);
        if (text_list_has(holdings_of(ctx, machine).volumes, "data") != cases[i].is_kept)
            fail_msg("wrong for %s", cases[i].source);
    }
}

static void a_release_spares_the_folders_that_sources_name(void **state) {
    Context *ctx = *state;
    const Machine *machine = add_head(ctx);
    const char *cases[][3] = {
        {NULL, "/tmp/data", "/tmp/data"},
        {"nfs", "elsewhere:/root/a:b", "/root/a:b"},
        {"fuse.sshfs", "root@head:data", "data"},
        {"fuse.sshfs", "root@head:", "."},
        {"nfs4", "[2001:db8::1]:/", "/"},
        {"nfs4", "elsewhere:/", ""},
        {"cifs", "//files/share", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_volume(ctx, cases[i][0], cases[i][1], NULL);
        assert_string_equal(text_join(ctx->arena, holdings_paths(ctx, machine), " "), cases[i][2]);
    }
}

static void a_reimaging_erases_only_what_was_known_when_it_was_queued(void **state) {
    Context *ctx = *state;
    const Machine *machine = add_head(ctx);
    set_volume(ctx, NULL, "/srv", NULL);
    const Operation *operation = operation_get(ctx, machine_action_queue(ctx, machine->id, MACHINE_ACTION_REIMAGE));
    const json_t *parameters = json_parse(ctx, bytes_of(operation->parameters));
    assert_true(machine_action_may_erase(ctx, machine, parameters));
    db_run(ctx, "update volumes set name = 'newer' where name = 'data'", NO_PARAMS);
    assert_false(machine_action_may_erase(ctx, machine, parameters));
    assert_string_equal(error_take(ctx).message, "Nothing was erased: head turns out to keep the volume newer");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(without_a_reimage_command_it_is_free),
        DATABASE_TEST(with_one_it_is_reimaged_first),
        DATABASE_TEST(the_consoles_own_host_is_never_erased_unasked),
        DATABASE_TEST(a_volumes_server_is_held_and_not_reimaged),
        DATABASE_TEST(a_source_names_a_machine_in_any_notation),
        DATABASE_TEST(a_release_spares_the_folders_that_sources_name),
        DATABASE_TEST(a_reimaging_erases_only_what_was_known_when_it_was_queued),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

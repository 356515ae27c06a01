#include "model/catalog/catalog.h"

#include <string.h>

#include "db/db.h"
#include "db/migrate.h"
#include "model/catalog/image.h"
#include "model/catalog/image_file.h"
#include "model/catalog/site.h"
#include "model/installation/setup.h"
#include "model/volumes/volume_change.h"
#include "model/volumes/volume_health.h"
#include "support/database.h"

// Single quotes stand for double ones.
static const json_t *json_of(Context *ctx, const char *text) {
    return json_parse(ctx, bytes_of(text_join(ctx->arena, text_split(ctx->arena, text, '\''), "\"")));
}

static void assert_fault(Context *ctx, const char *field) {
    Error error = error_take(ctx);
    if (!error_in_field(&error, field))
        fail_msg("expected a fault in %s, found: %s", field, text_or(error.message, "none"));
}

static void what_reaches_nodes_is_checked(void **state) {
    Context *ctx = *state;
    static const char *const CASES[][2] = {
        {"packages", "['slurmd', '--allow-unauthenticated']"},
        {"packages", "['systemd-']"},
        {"packages", "['a; reboot']"},
        {"packages", "[]"},
        {"release", "'trixie\\nmain'"},
        {"slurm_version", "24.11"},
        {"setup_script", "'# comment\\n#!/bin/sh'"},
        {"alternatives", "{'absent': ['other']}"},
        {"alternatives", "{'munge': ['$(id)']}"},
        {"providers", "['local']"},
        {"family", "'slurm-gpu'"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *change = text_format(ctx->arena, "{'%s': %s}", CASES[i][0], CASES[i][1]);
        assert_null(catalog_entry_edit(ctx, &CATALOG_IMAGES, "v1-slurm23.11-ubuntu24.04", json_of(ctx, change)));
        assert_fault(ctx, CASES[i][0]);
    }
}

static void a_faulty_file_names_each_fault_and_changes_nothing(void **state) {
    Context *ctx = *state;
    const char *before = catalog_export(ctx);
    catalog_import(ctx, json_of(ctx, "{'sites': [{'name': 'a', 'title': 'A', 'provider': 'pool'},"
                                     "           {'name': 'a', 'title': 'B', 'provider': 'pool'}, 3], 'plan': [],"
                                     " 'plans': [{'name': 'p', 'site': 'a', 'title': 'P', 'cpus': 1, 'memory_mib': 512,"
                                     "            'node_limit': 4}, {'site': 'b', 'cpus': 1.5, 'terms': [2]}]}"));
    static const char *const PATHS[] = {"sites[1].name", "sites[2]",      "plan",          "plans[0].node_limit",
                                        "plans[1].site", "plans[1].cpus", "plans[1].terms"};
    Error error = error_take(ctx);
    for (size_t i = 0; i < COUNT_OF(PATHS); i++)
        assert_non_null(error_in_field(&error, PATHS[i]));
    assert_string_equal(catalog_export(ctx), before);
}

static void an_export_rebuilds_the_catalog_and_its_order(void **state) {
    Context *ctx = *state;
    const char *before = catalog_export(ctx);
    Id old = plan_lock(ctx, "local-cpu")->id;
    assert_true(catalog_entry_remove(ctx, &CATALOG_PLANS, "local-cpu"));
    assert_true(catalog_entry_remove(ctx, &CATALOG_IMAGES, "v1-slurm22.05-debian12"));
    assert_null(plan_lock(ctx, "local-cpu"));
    catalog_import(ctx, catalog_parse(ctx, bytes_of(before)));
    assert_not_failed(ctx);
    assert_string_equal(catalog_export(ctx), before);
    assert_int_not_equal(plan_lock(ctx, "local-cpu")->id, old);
    assert_string_equal(plan_get(ctx, old)->name, "local-cpu");
}

static void a_package_comes_back_as_it_went_in_and_a_cut_one_is_refused(void **state) {
    Context *ctx = *state;
    Buffer deb = {.arena = ctx->arena};
    buffer_format(&deb, "!<arch>\n%-48s%-10d`\n2.0\n%-48s%-10d`\nabc\n%-48s%-10d`\n%2500000s", "debian-binary", 4,
                  "control.tar.xz", 3, "data.tar.zst", 2500000, "end");
    const Image *image = image_named(ctx, "v1-slurm23.11-ubuntu24.04");
    assert_false(image_file_add(ctx, image->name, "a.deb", (Bytes){deb.data, deb.size - 1}));
    assert_fault(ctx, "file");
    assert_false(image_file_add(ctx, image->name, "../a.deb", buffer_bytes(&deb)));
    assert_fault(ctx, "file");
    assert_true(image_file_add(ctx, image->name, "a.deb", buffer_bytes(&deb)));
    Bytes content;
    assert_true(image_file_read(ctx, image_file_list(ctx, image->id).items, &content));
    assert_int_equal(content.size, deb.size);
    assert_memory_equal(content.data, deb.data, deb.size);
}

static void a_source_is_checked_and_a_new_one_voids_the_health(void **state) {
    Context *ctx = *state;
    catalog_entry_add(ctx, &CATALOG_SITES, json_of(ctx, "{'name': 'lab', 'title': 'Lab', 'provider': 'pool'}"));
    const Volume *volume = volume_create(ctx, NULL, &(VolumeRequest){"data", "lab", "dataset", .source.source = "/a"});
    static const struct {
        VolumeSource source;
        const char *field;
    } CASES[] = {
        {{"nfs", "-o", NULL}, "source"},
        {{NULL, "/a/../etc", NULL}, "source"},
        {{"nfs x", "a:/b", NULL}, "mount_type"},
        {{"nfs", "a:/b", "hard\nx"}, "mount_options"},
        {{"nfs", "a:/b", "hard,rw"}, "mount_options"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_false(volume_set_source(ctx, volume, CASES[i].source));
        assert_fault(ctx, CASES[i].field);
    }
    assert_true(volume_set_source(ctx, volume, (VolumeSource){"lustre", "10.0.0.1@o2ib:/scratch", "flock"}));
    assert_true(volume_record_health(ctx, volume, &(VolumeHealth){.state = VOLUME_HEALTHY}));
    assert_non_null(strstr(volume_obstacle(ctx->arena, volume_find(ctx, 0, "data"), NULL), "not checked"));
}

static void assert_waited(Context *other, bool done) {
    assert_false(done);
    assert_non_null(strstr(error_take(other).message, "lock timeout"));
}

static void what_a_create_has_chosen_cannot_go_meanwhile(void **state) {
    Context *ctx = *state;
    Context *other = database_other_context(ctx);
    db_run(other, "set lock_timeout = 20", NO_PARAMS);
    db_begin(ctx);
    const Plan *plan = plan_lock(ctx, "local-cpu");
    const Image *image = image_default_for(ctx, plan);
    const Volume *volume =
        volume_choose(ctx, "volume", db_int(ctx, "select id from projects", NO_PARAMS), "shared", plan);
    assert_not_failed(ctx);
    assert_waited(other, volume_delete(other, NULL, volume));
    assert_waited(other, volume_set_projects(other, volume, (TextList){0}));
    assert_waited(other, catalog_entry_remove(other, &CATALOG_PLANS, plan->name));
    assert_waited(other, catalog_entry_remove(other, &CATALOG_IMAGES, image->name));
    assert_true(db_end(ctx));
    assert_true(volume_delete(other, NULL, volume));
}

static void an_upgrade_seals_passwords_and_takes_no_unproven_default(void **state) {
    Context *ctx = *state;
    database_migrate_until(ctx, "070");
    db_run_script(ctx, "insert into users (name) values ('admin');"
                       "insert into sites (name, title, provider, power_cycle_command, reimage_command, attach_command)"
                       " values ('lab', 'Lab', 'pool', 'a hush!', 'b hush!', 'c hush!');"
                       "insert into volumes (site_id, name, kind, mount_options) values (1, 'team', 'sfs', 'd hush!');"
                       "insert into image_families (name, title, description) values ('f', 'F', 'F');"
                       "insert into images (family_id, name, release, slurm_version, packages, setup_script) values"
                       " (1, 'v2-slurm24.11-debian13', 'trixie', '24.11', '{}', null),"
                       " (1, 'v3', 'trixie', '24.11', '{}', 'e hush!')");
    assert_true(db_migrate(ctx) && setup_first_start(ctx));
    assert_false(db_exists(ctx, "select from sites s, volumes v, images i where concat(s, v, i) ~ 'hush!'", NO_PARAMS));
    const CatalogSite *site = site_named(ctx, "lab");
    assert_string_equal(site->power_cycle_command, "a hush!");
    assert_string_equal(site->reimage_command, "b hush!");
    assert_string_equal(site->attach_command, "c hush!");
    assert_string_equal(volume_find(ctx, 0, "team")->source.options, "d hush!");
    assert_string_equal(image_named(ctx, "v3")->setup_script, "e hush!");
    assert_string_equal(image_named(ctx, "")->name, "v2-slurm24.11-debian13");
}

static void forget_newer_versions(Context *ctx) {
    db_run_script(ctx, "delete from shipped_images where name !~ '^v1-slurm' and name <> 'v2-slurm24.11-debian13';"
                       "delete from images where name not in (select name from shipped_images)");
}

static void an_upgrade_brings_the_new_default_unless_an_operator_has_made_one(void **state) {
    Context *ctx = *state;
    static const char *const CASES[][2] = {
        {"{'notes': 'Ours'}", "v3-slurm24.11-debian13"},
        {"{'packages': ['slurmd', 'lustre-client']}", "v2-slurm24.11-debian13"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        forget_newer_versions(ctx);
        assert_non_null(catalog_entry_edit(ctx, &CATALOG_IMAGES, "v2-slurm24.11-debian13", json_of(ctx, CASES[i][0])));
        db_run_script(ctx, "update images set worked_on = providers where not untested");
        assert_true(setup_first_start(ctx));
        assert_string_equal(image_named(ctx, "")->name, CASES[i][1]);
    }
    forget_newer_versions(ctx);
    db_run_script(ctx, "update images set opt_in = true where release = 'trixie'");
    assert_true(setup_first_start(ctx));
    assert_string_equal(image_named(ctx, "")->name, "v1-slurm22.05-debian12");
}

static void a_newly_shipped_version_comes_once_and_nothing_comes_back(void **state) {
    Context *ctx = *state;
    static const char NEW[] = "v3-slurm26.05-debian14";
    forget_newer_versions(ctx);
    assert_true(catalog_entry_remove(ctx, &CATALOG_FAMILIES, "pytorch"));
    assert_true(catalog_entry_remove(ctx, &CATALOG_IMAGES, "v2-slurm24.11-debian13"));
    catalog_entry_edit(ctx, &CATALOG_IMAGES, "v1-slurm24.11-debian13", json_of(ctx, "{'notes': 'Ours'}"));
    assert_true(setup_first_start(ctx));
    assert_true(image_named(ctx, NEW)->latest);
    assert_null(image_named(ctx, "v2-slurm24.11-debian13"));
    assert_null(image_named(ctx, "v1-pytorch2.6-slurm24.11-debian13"));
    assert_string_equal(image_named(ctx, "v1-slurm24.11-debian13")->notes, "Ours");
    db_run(ctx, "update images set worked_on = providers where name = $1", PARAMS(NEW));
    assert_string_equal(image_named(ctx, "")->name, "v3-slurm24.11-debian13");
    assert_true(catalog_entry_remove(ctx, &CATALOG_IMAGES, NEW));
    const char *before = catalog_export(ctx);
    assert_true(setup_first_start(ctx));
    assert_string_equal(catalog_export(ctx), before);
}

static void a_package_source_is_checked(void **state) {
    Context *ctx = *state;
    static const char *const CASES[][2] = {
        {"url", "'url': 'https://a.example/x\\nTrusted: yes'"},
        {"url", "'url': 'ftp://a.example/'"},
        {"url", "'url': 'https://first.example'"},
        {"url", "'url': 'https://a.example/?token=1'"},
        {"name", "'name': '../a'"},
        {"name", "'name': 'first'"},
        {"suite", "'suite': 'a b'"},
        {"components", "'suite': 'trixie'"},
        {"components", "'components': ['main']"},
        {"key", "'key': '3BF863CC'"},
        {"trusted", "'trusted': true"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const json_t *change = json_of(ctx, "{'sources': [{'name': 'first', 'url': 'https://first.example/'},"
                                            "             {'name': 'second', 'url': 'file:/srv'}]}");
        json_object_update(json_array_get(json_object_get(change, "sources"), 1),
                           (json_t *)json_of(ctx, text_format(ctx->arena, "{%s}", CASES[i][1])));
        assert_null(catalog_entry_edit(ctx, &CATALOG_IMAGES, "v1-slurm23.11-ubuntu24.04", change));
        assert_fault(ctx, text_format(ctx->arena, "sources[1].%s", CASES[i][0]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(what_reaches_nodes_is_checked),
        DATABASE_TEST(a_faulty_file_names_each_fault_and_changes_nothing),
        DATABASE_TEST(an_export_rebuilds_the_catalog_and_its_order),
        DATABASE_TEST(a_package_comes_back_as_it_went_in_and_a_cut_one_is_refused),
        DATABASE_TEST(a_source_is_checked_and_a_new_one_voids_the_health),
        DATABASE_TEST(what_a_create_has_chosen_cannot_go_meanwhile),
        DATABASE_TEST(a_newly_shipped_version_comes_once_and_nothing_comes_back),
        DATABASE_TEST(an_upgrade_brings_the_new_default_unless_an_operator_has_made_one),
        DATABASE_TEST(a_package_source_is_checked),
        EMPTY_DATABASE_TEST(an_upgrade_seals_passwords_and_takes_no_unproven_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

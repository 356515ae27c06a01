#include "slurm/conf.h"

#include "slurm/conf_readback.h"
#include "support/scratch.h"

static ConfSettings parsed(Context *ctx, const char *text) {
    ConfSettings settings;
    conf_parse_extra(ctx, "extra_conf", text, &settings);
    assert_not_failed(ctx);
    return settings;
}

static void reads_lines_as_slurm_does(void **state) {
    Context *ctx = *state;
    static const char *const CASES[][2] = {
        {"KillWait = 40", "KillWait=40"},
        {"  # a comment\n\nKillWait=40 # another\n", "KillWait=40"},
        {"KillWait=40 MinJobAge=\t9", "KillWait=40|MinJobAge=9"},
        {"SchedulerParameters=a,\\\nb", "SchedulerParameters=a,b"},
        {"KillWait=40\\  \n MinJobAge=9\\", "KillWait=40|MinJobAge=9"},
        {"KillWait=40 # not joined \\\nMinJobAge=9", "KillWait=40|MinJobAge=9"},
        {"MailDomain=a\\#b\\\\", "MailDomain=a\\#b\\\\"},
        {"RebootProgram=\"/sbin/shutdown -r\"", "RebootProgram=\"/sbin/shutdown -r\""},
        {"\ufeffKillWait\u00a0=\u00a040\r\nMailDomain=\u201ca b\u201d\r\n", "KillWait=40|MailDomain=\"a b\""},
        {"MailDomain=\"a ClusterName=x\"", "MailDomain=\"a ClusterName=x\""},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        ConfSettings settings = parsed(ctx, CASES[i][0]);
        TextList lines = {0};
        for (size_t n = 0; n < settings.count; n++)
            text_list_add(ctx->arena, &lines, conf_print(ctx->arena, settings.items[n].key, settings.items[n].value));
        assert_string_equal(text_join(ctx->arena, lines, "|"), CASES[i][1]);
    }
}

static void refuses_by_line(void **state) {
    Context *ctx = *state;
    static const char *const CASES[][2] = {
        {"KillWait=1\nclustername = x", "Line 2: Drover keeps clustername"},
        {"\r\n\r\ninclude /shared/x.conf", "Line 3: Include is not allowed"},
        {"KillWait=1 NodeName=n1", "Line 1: Drover keeps NodeName"},
        {"#\nCluster\\\nName=x", "Line 2: Drover keeps ClusterName"},
        {"Cluster\\Name=x", "Line 1: Drover keeps ClusterName"},
        {"PartitionName=main", "Line 1: Drover keeps PartitionName"},
        {"Prolog=/missing", "Line 1: Drover keeps Prolog"},
        {"KillWait", "Line 1: Expected Key=Value"},
        {"KillWait+=1", "Line 1: Expected Key=Value"},
        {"MailDomain=a b", "Line 1: Expected Key=Value"},
        {"KillWait=", "Line 1: KillWait has no value"},
        {"MailDomain=\"a", "Line 1: Double quotes"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        ConfSettings settings;
        assert_false(conf_parse_extra(ctx, "extra_conf", CASES[i][0], &settings));
        Error error = error_take(ctx);
        if (!text_starts_with(error_in_field(&error, "extra_conf"), CASES[i][1]))
            fail_msg("%s gave: %s", CASES[i][0], error.message);
    }
}

static void names_every_faulty_line_at_once(void **state) {
    Context *ctx = *state;
    ConfSettings settings;
    conf_parse_extra(ctx, "conf", "ClusterName=a SlurmUser=b\nKillWait=1\nKillWait\n\nNodeName=n CPUs=2", &settings);
    TextList faults = text_split(ctx->arena, error_take(ctx).message, '\n');
    assert_int_equal(faults.count, 3);
    assert_true(text_starts_with(faults.items[0], "Line 1: Drover keeps ClusterName"));
    assert_true(text_starts_with(faults.items[1], "Line 3: Expected Key=Value"));
    assert_true(text_starts_with(faults.items[2], "Line 5: Drover keeps NodeName"));

    TextList lines = {0};
    while (lines.count < 150)
        text_list_add(ctx->arena, &lines, "x");
    conf_parse_extra(ctx, "conf", text_join(ctx->arena, lines, "\n"), &settings);
    assert_true(text_ends_with(error_take(ctx).message, "\nAnd 50 more lines"));
}

static void merges_with_the_platform(void **state) {
    Context *ctx = *state;
    static const char *const CASES[][3] = {
        {"SlurmctldParameters=enable_configless", "slurmctldparameters=x\nSlurmctldParameters=idle_on_node_suspend",
         "SlurmctldParameters=enable_configless,idle_on_node_suspend"},
        {"GresTypes=gpu", "GresTypes=mps,GPU", "GresTypes=mps,GPU"},
        {"TaskPlugin=task/none", "TaskPlugin=task/affinity", "TaskPlugin=task/affinity"},
        {"MaxJobCount=200000", "maxjobcount=5", "maxjobcount=5"},
        {"HealthCheckProgram=/a\nHealthCheckInterval=60", "HealthCheckProgram=/b", "HealthCheckProgram=/b"},
        {"DefMemPerCPU=100", "DefMemPerNode=5", "DefMemPerNode=5"},
        {"SelectTypeParameters=CR_Core_Memory", "SelectTypeParameters=CR_LLN",
         "SelectTypeParameters=CR_Core_Memory,CR_LLN"},
        {"SelectTypeParameters=CR_Core_Memory", "SelectTypeParameters=CR_CPU", "SelectTypeParameters=CR_CPU"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        ConfSettings merged = parsed(ctx, conf_merge(ctx->arena, CASES[i][0], parsed(ctx, CASES[i][1])));
        assert_int_equal(merged.count, 1);
        assert_string_equal(conf_print(ctx->arena, merged.items->key, merged.items->value), CASES[i][2]);
    }
}

static void restarts_only_for_changed_keys(void **state) {
    Context *ctx = *state;
    ConfRestarts restarts = conf_restarts(ctx->arena, parsed(ctx, "SchedulerType=a MaxJobCount=1 TaskPlugin=t"),
                                          parsed(ctx, "schedulertype = a\nMaxJobCount=2 KillWait=3"));
    assert_string_equal(text_join(ctx->arena, restarts.slurmctld, ","), "MaxJobCount");
    assert_string_equal(text_join(ctx->arena, restarts.slurmd, ","), "TaskPlugin");
}

static void names_changed_keys_that_can_end_jobs(void **state) {
    Context *ctx = *state;
    TextList keys = conf_threats(ctx->arena, parsed(ctx, "InactiveLimit=60 OverTimeLimit=UNLIMITED"),
                                 parsed(ctx, "InactiveLimit=60 preemptmode=CANCEL KillWait=3"), false);
    assert_string_equal(text_join(ctx->arena, keys, ","), "PreemptMode,OverTimeLimit");
    keys = conf_threats(ctx->arena, parsed(ctx, "PreemptType=preempt/qos PreemptMode=CANCEL"),
                        parsed(ctx, "PreemptMode=off PriorityTier=9"), false);
    assert_int_equal(keys.count, 0);
    keys = conf_threats(ctx->arena, parsed(ctx, "PreemptMode=OFF"), parsed(ctx, "PriorityTier=9"), true);
    assert_string_equal(text_join(ctx->arena, keys, ","), "PreemptMode,PriorityTier");
}

static void keeps_both_task_prologs_and_reads_back_the_admins(void **state) {
    Context *ctx = *state;
    ConfReadback found;
    const char *merged = conf_merge(ctx->arena, "KillWait=3\nTaskProlog=/own\n", parsed(ctx, "taskprolog=\"/a b\""));
    assert_int_equal(parsed(ctx, merged).count, 2);
    assert_string_equal(conf_find(parsed(ctx, merged), "TaskProlog")->value, "/own");
    assert_true(conf_read_back(
        ctx, text_format(ctx->arena, "%s" CONF_SCRATCH_EPILOG "\n\nPartitionName=" PARTITION_MANAGED "\n", merged),
        &found));
    assert_int_equal(found.settings.count, 1);
    assert_string_equal(conf_find(found.settings, "TaskProlog")->value, "/a b");
}

static void reads_back_the_health_prolog_as_no_line_of_the_admins(void **state) {
    Context *ctx = *state;
    ConfReadback found;
    const char *merged = conf_merge(ctx->arena, "ClusterName=a\n", parsed(ctx, "KillWait=3"));
    assert_true(conf_read_back(
        ctx, text_format(ctx->arena, "%s" CONF_HEALTH_PROLOG "\n\nPartitionName=" PARTITION_MANAGED "\n", merged),
        &found));
    assert_int_equal(found.settings.count, 1);
    assert_string_equal(found.settings.items[0].key, "KillWait");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_lines_as_slurm_does),
        SCRATCH_TEST(refuses_by_line),
        SCRATCH_TEST(names_every_faulty_line_at_once),
        SCRATCH_TEST(merges_with_the_platform),
        SCRATCH_TEST(restarts_only_for_changed_keys),
        SCRATCH_TEST(names_changed_keys_that_can_end_jobs),
        SCRATCH_TEST(reads_back_the_health_prolog_as_no_line_of_the_admins),
        SCRATCH_TEST(keeps_both_task_prologs_and_reads_back_the_admins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

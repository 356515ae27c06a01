// What Drover knows about single keys of slurm.conf. All others are Slurm's to judge.
#include <string.h>
#include <strings.h>

#include "base/buffer.h"
#include "slurm/conf.h"

static const struct {
    const char *keys;
    const char *reason;
} PLATFORM_KEYS[] = {
    {"ClusterName SlurmctldHost SlurmctldAddr ControlMachine ControlAddr BackupController BackupAddr",
     "it names the cluster or its controller"},
    {"AccountingStorageType AccountingStorageHost AccountingStorageBackupHost AccountingStorageExternalHost "
     "AccountingStoragePort AccountingStorageUser AccountingStoragePass AccountingStorageParameters JobAcctGatherType",
     "it wires up accounting"},
    {"NodeName NodeSet DownNodes FrontendName MaxNodeCount TreeWidth SelectType", "it wires up the nodes"},
    {"TopologyPlugin SwitchName SwitchType", "it wires up the topology"},
    {"SlurmUser SlurmdUser AuthType AuthInfo CredType TLSType SlurmctldPort SlurmdPort SrunPortRange",
     "the daemons reach each other by it"},
    {"StateSaveLocation SlurmdSpoolDir SlurmctldPidFile SlurmdPidFile SlurmctldLogFile SlurmdLogFile PluginDir "
     "PlugStackConfig",
     "it says where Slurm's files are"},
    {"PowerAction", "it boots and reboots the nodes"},
    {"ProctrackType", "Slurm would lose track of running jobs"},
    {"GroupUpdateTime GroupUpdateForce", "jobs would keep a member's old groups"},
    {"ReconfigFlags", "it keeps the partitions that root has made"},
    {"PartitionName", "partitions are added under Partitions"},
    {"Prolog Epilog PrologSlurmctld EpilogSlurmctld", "scripts are set under Prolog & Epilog"},
};

static const char LISTS[] = "SlurmctldParameters SlurmdParameters AccountingStorageEnforce AccountingStorageTRES "
                            "AccountingStoreFlags GresTypes TaskPlugin PropagateResourceLimitsExcept PrologFlags "
                            "SelectTypeParameters LaunchParameters SchedulerParameters CommunicationParameters "
                            "JobSubmitPlugins CliFilterPlugins ScronParameters";

#define TASK_PROLOG "TaskProlog"

// Slurm takes one of each group, so the admin's choice replaces the platform's.
static const char *const RIVAL_KEYS[] = {
    "DefMemPerCPU DefMemPerNode DefMemPerGPU",
    "PropagateResourceLimits PropagateResourceLimitsExcept",
    // These are no rivals, but Drover's pace must not become that of an admin's program. Its checks go on without
    // Slurm.
    "HealthCheckProgram HealthCheckInterval",
};
static const char *const RIVAL_ITEMS[] = {
    "CR_CPU CR_CPU_Memory CR_Core CR_Core_Memory CR_Socket CR_Socket_Memory CR_Memory",
};

static const char READ_AT_SLURMCTLD_START[] =
    "SchedulerType SelectTypeParameters PriorityType PrioritySiteFactorPlugin PreemptType MaxJobCount MaxArraySize "
    "JobCompType JobSubmitPlugins AccountingStorageTRES AccountingStorageEnforce GresTypes BurstBufferType "
    "SlurmctldParameters CommunicationParameters NodeFeaturesPlugins PrEpPlugins MCSPlugin AuthAltTypes "
    "AuthAltParameters AcctGatherEnergyType AcctGatherProfileType";
static const char READ_AT_SLURMD_START[] =
    "TaskPlugin TaskPluginParam SlurmdParameters GresTypes PrologFlags JobContainerType NamespaceType CoreSpecPlugin PrEpPlugins "
    "LaunchParameters CommunicationParameters NodeFeaturesPlugins AcctGatherEnergyType AcctGatherProfileType "
    "AcctGatherInterconnectType AcctGatherFilesystemType";

static const char CAN_END_JOBS[] =
    "PreemptType PreemptMode PreemptExemptTime InactiveLimit OverTimeLimit SlurmdTimeout "
    "JobAcctGatherParams";
static const char CAN_PREEMPT_JOBS[] = "Priority PriorityTier QOS GraceTime OverSubscribe Exclusive";
static const char HARMLESS_SETTINGS[] = "PreemptType=preempt/none PreemptMode=OFF InactiveLimit=0 SlurmdTimeout=0 "
                                        "OverTimeLimit=UNLIMITED";

bool conf_is_among(const char *words, const char *word) {
    size_t length = strlen(word);
    while (*words) {
        size_t span = strcspn(words, " ,");
        if (span == length && strncasecmp(words, word, length) == 0)
            return true;
        words += span + (words[span] != '\0');
    }
    return false;
}

static const char *veto_platform_key(Arena *arena, const char *key) {
    for (size_t group = 0; group < COUNT_OF(PLATFORM_KEYS); group++)
        if (conf_is_among(PLATFORM_KEYS[group].keys, key))
            return text_format(arena, "Drover keeps %s for itself: %s", key, PLATFORM_KEYS[group].reason);
    return NULL;
}

bool conf_parse_extra(Context *ctx, const char *field, const char *text, ConfSettings *settings) {
    return conf_parse_vetoing(ctx, field, text, veto_platform_key, settings);
}

static bool has_rival(const char *const *groups, size_t count, const char *word, TextList others) {
    for (size_t group = 0; group < count; group++)
        for (size_t i = 0; i < others.count && conf_is_among(groups[group], word); i++)
            if (conf_is_among(groups[group], others.items[i]))
                return true;
    return false;
}

static const char *merge_list(Arena *arena, const char *platform, const char *extra) {
    // Slurm 24.11 loads no plugin of a list that has task/none.
    TextList own = text_split(arena, text_equal(platform, "task/none") ? "" : platform, ',');
    TextList added = text_split(arena, extra, ',');
    TextList merged = {0};
    for (size_t i = 0; i < own.count; i++)
        if (!conf_is_among(extra, own.items[i]) && !has_rival(RIVAL_ITEMS, COUNT_OF(RIVAL_ITEMS), own.items[i], added))
            text_list_add(arena, &merged, own.items[i]);
    for (size_t i = 0; i < added.count; i++)
        if (*added.items[i])
            text_list_add(arena, &merged, added.items[i]);
    return text_join(arena, merged, ",");
}

// Copies the lines that stay, and gives the settings that the extra ones take the place of.
static ConfSettings copy_platform(Buffer *out, const char *platform, ConfSettings extra) {
    Arena *arena = out->arena;
    ConfSettings replaced = {0};
    TextList extra_keys = {0};
    for (size_t i = 0; i < extra.count; i++)
        text_list_add(arena, &extra_keys, extra.items[i].key);
    TextList lines = text_split(arena, text_trim(arena, platform), '\n');
    FOR_EACH_TEXT (line, lines) {
        size_t length = strcspn(line, "=");
        const char *key = text_slice(arena, line, length);
        if (line[length] && !text_equal(key, TASK_PROLOG) &&
            (conf_find(extra, key) || has_rival(RIVAL_KEYS, COUNT_OF(RIVAL_KEYS), key, extra_keys)))
            *LIST_PUSH(arena, &replaced) = (ConfSetting){.key = key, .value = line + length + 1};
        else
            buffer_format(out, "%s\n", line);
    }
    return replaced;
}

const char *conf_merge(Arena *arena, const char *platform, ConfSettings extra) {
    Buffer out = {.arena = arena};
    ConfSettings replaced = copy_platform(&out, platform, extra);
    if (extra.count)
        buffer_add(&out, "\n# Extra lines, merged with those of the platform.\n");
    FOR_EACH (setting, extra) {
        if (conf_find(extra, setting->key) != setting)
            continue;
        const ConfSetting *own = conf_is_among(LISTS, setting->key) ? conf_find(replaced, setting->key) : NULL;
        const char *value = own ? merge_list(arena, own->value, setting->value) : setting->value;
        if (conf_is_among(TASK_PROLOG, setting->key) && strstr(platform, "\n" TASK_PROLOG "="))
            buffer_format(&out, CONF_THEN "%s\n", conf_print(arena, TASK_PROLOG, value));
        else
            buffer_format(&out, "%s\n", conf_print(arena, setting->key, value));
    }
    return buffer_text(&out);
}

static TextList changed_among(Arena *arena, const char *words, ConfSettings before, ConfSettings after) {
    TextList keys = text_words(arena, words);
    TextList changed = {0};
    FOR_EACH_TEXT (key, keys) {
        const ConfSetting *old = conf_find(before, key);
        const ConfSetting *new = conf_find(after, key);
        if (old && new ? !text_equal(old->value, new->value) : old != new)
            text_list_add(arena, &changed, key);
    }
    return changed;
}

ConfRestarts conf_restarts(Arena *arena, ConfSettings before, ConfSettings after) {
    return (ConfRestarts){.slurmctld = changed_among(arena, READ_AT_SLURMCTLD_START, before, after),
                          .slurmd = changed_among(arena, READ_AT_SLURMD_START, before, after)};
}

TextList conf_threats(Arena *arena, ConfSettings before, ConfSettings after, bool preempts) {
    const char *keys = text_format(arena, "%s %s", CAN_END_JOBS, preempts ? CAN_PREEMPT_JOBS : "");
    TextList changed = changed_among(arena, keys, before, after);
    TextList threats = {0};
    FOR_EACH_TEXT (key, changed) {
        const ConfSetting *setting = conf_find(after, key);
        bool is_harmless = setting ? conf_is_among(HARMLESS_SETTINGS, conf_print(arena, key, setting->value))
                                   : text_starts_with(key, "Preempt") && !preempts;
        if (!is_harmless)
            text_list_add(arena, &threats, key);
    }
    return threats;
}

bool conf_preempts(ConfSettings settings) {
    const ConfSetting *type = conf_find(settings, "PreemptType");
    return type && strcasecmp(type->value, "preempt/none") != 0;
}

ConfSettings conf_new_task_programs(Arena *arena, ConfSettings before, ConfSettings after) {
    TextList keys = changed_among(arena, "TaskProlog TaskEpilog", before, after);
    ConfSettings programs = {0};
    FOR_EACH_TEXT (key, keys)
        if (conf_find(after, key))
            *LIST_PUSH(arena, &programs) = (ConfSetting){.key = key, .value = conf_find(after, key)->value};
    return programs;
}

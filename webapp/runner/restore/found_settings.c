#include "runner/restore/found_settings.h"

#include <string.h>

#include "base/secret.h"
#include "model/catalog/image_file.h"
#include "model/network/address.h"
#include "providers/local/image.h"
#include "runner/provision/node_conf.h"

enum {
    SIGN_OF_SLURM = 1,
    SIGN_OF_CONTENT = 2,
    VOLUME_FIELDS = 4,
    VOLUME_LINE_LIMIT = 100,
    RULE_LINE_LIMIT = 120,
};

// Only a local node's provider knows its image for certain. A machine shows what was run and installed on it.
static int signs_of_content(Run *run, const RollCall *roll, const ScriptCall *call, const Image *image) {
    Context *ctx = run->ctx;
    const LocalNode *local = record_node(&roll->local, call->node->name);
    if (local)
        return text_equal(local->image,
                          image_folder(ctx, &(ProviderImage){image->name, image->release, image->packages}));
    ImageFileList files = image_file_list(ctx, image->id);
    TextList installed = text_words(ctx->arena, survey_text(ctx->arena, call, "debs"));
    for (size_t i = 0; i < files.count; i++)
        if (!text_list_has(installed, files.items[i].sha256))
            return -1;
    if (image->setup_script &&
        !text_equal(secret_digest(ctx->arena, bytes_of(image->setup_script)), survey_text(ctx->arena, call, "setup")))
        return -1;
    return (int)files.count + (image->setup_script != NULL);
}

// Below 0 where the node cannot have the image.
static int signs_of(Run *run, const RollCall *roll, const ScriptCall *call, const Image *image) {
    Arena *arena = run->ctx->arena;
    if (!text_equal(image->release, survey_text(arena, call, "release")))
        return -1;
    return SIGN_OF_CONTENT * signs_of_content(run, roll, call, image) +
           SIGN_OF_SLURM * text_starts_with(survey_text(arena, call, "slurm"), image->slurm_version);
}

// The one with the most signs: the expected one if it is among those, and else 0 unless there is just one.
static Id image_of(Run *run, const RollCall *roll, const ScriptCall *call, ImageList images, Id expected) {
    const Image *image = image_get(run->ctx, expected);
    int most = image ? signs_of(run, roll, call, image) : -1;
    Id best = most < 0 ? 0 : expected;
    for (size_t i = 0; i < images.count; i++) {
        bool suits = !image_obstacle(run->ctx->arena, &images.items[i], run->blueprint->plan);
        int signs = suits ? signs_of(run, roll, call, &images.items[i]) : -1;
        if (signs > most || (signs == most && best != expected))
            best = signs > most ? images.items[i].id : 0;
        most = signs > most ? signs : most;
    }
    return best;
}

// Update Image begins with the controller, so that has the newest.
void found_image(Run *run, Adoption *adoption, const RollCall *roll) {
    Context *ctx = run->ctx;
    ImageList images = image_list(ctx);
    Id recorded = adoption->cluster->image_id;
    Id newest = image_of(run, roll, roll->controller, images, recorded);
    bool is_unfinished = newest == roll->controller->node->old_image_id;
    Id wanted = newest && !is_unfinished ? newest : recorded;
    FoundImageList found = {0};
    TextList unknown = {0};
    for (size_t i = 0; i < roll->answers.count; i++) {
        const Node *node = roll->answers.items[i]->node;
        Id expected = wanted == recorded && node->old_image_id ? node->old_image_id : wanted;
        Id image_id = image_of(run, roll, roll->answers.items[i], images, expected);
        if (!image_id)
            text_list_add(ctx->arena, &unknown, node->name);
        else if (wanted != recorded || image_id != expected)
            *LIST_PUSH(ctx->arena, &found) = (FoundImage){node->name, image_id};
    }
    adopt_images(ctx, adoption, wanted, found);
    adoption_object(ctx, adoption, "Nodes with an image that the backup lacks. An operator can add it", unknown);
}

static bool is_source_of(const Volume *volume, TextList fields) {
    return text_equal(text_or(volume->source.type, "folder"), fields.items[1]) &&
           text_equal(volume->source.source, fields.items[2]) &&
           volume_is_read_only(volume) == text_ends_with(fields.items[3], ",ro");
}

// From a line for templates/node/pool/mount.sh. Two volumes may have one source, so the recorded one is preferred.
static FoundMount mount_of_line(const Run *run, VolumeList volumes, TextList fields) {
    FoundMount found = {.path = fields.items[0]};
    for (size_t i = 0; i < volumes.count; i++)
        if (volumes.items[i].site_id == run->blueprint->plan->site_id && is_source_of(&volumes.items[i], fields))
            found.volume = volumes.items[i].name;
    for (size_t i = 0; i < run->blueprint->mounts.count; i++) {
        const Mount *mount = &run->blueprint->mounts.items[i];
        if (text_equal(mount->path, found.path) && is_source_of(&mount->volume, fields))
            found.volume = mount->volume.name;
    }
    return found;
}

void found_mounts(Run *run, Adoption *adoption, const RollCall *roll) {
    Arena *arena = run->ctx->arena;
    VolumeList volumes = volume_list(run->ctx, adoption->cluster->project_id);
    FoundMountList found = {0};
    for (size_t i = 0; i < roll->local.volumes.count; i++) {
        FoundMount mount = {.path = roll->local.volumes.items[i].mount_path};
        for (size_t v = 0; v < volumes.count; v++)
            mount.volume =
                volumes.items[v].id == roll->local.volumes.items[i].id ? volumes.items[v].name : mount.volume;
        *LIST_PUSH(arena, &found) = mount;
    }
    TextList lines = text_split(arena, survey_file(arena, roll->login, "volumes"), '\n');
    for (size_t i = 0; i < lines.count && i < VOLUME_LINE_LIMIT && run->blueprint->provider->has_registered_machines;
         i++) {
        TextList fields = text_words(arena, lines.items[i]);
        if (fields.count == VOLUME_FIELDS)
            *LIST_PUSH(arena, &found) = mount_of_line(run, volumes, fields);
    }
    if (found.count)
        adopt_mounts(run->ctx, adoption, found);
}

// Of the nodes that run it, the one that was changed last has the newest.
static const char *script_of(Arena *arena, const RollCall *roll, const JobScript *script) {
    const char *text = NULL;
    int64_t newest = 0;
    for (size_t i = 0; i < roll->answers.count; i++) {
        const ScriptCall *call = roll->answers.items[i];
        const char *own = survey_file(arena, call, text_format(arena, "script %s", script->name));
        if (own && call->node->roles & script->role &&
            text_to_int(survey_text(arena, call, "fence"), newest + 1, INT64_MAX - 1, &newest))
            text = own;
    }
    return text;
}

void found_slurm_config(Run *run, Adoption *adoption, const RollCall *roll) {
    Context *ctx = run->ctx;
    FoundSlurm found = {
        .slurm_conf = survey_file(ctx->arena, roll->controller, "slurm.conf"),
        .platform = template_render(ctx, "node/conf/slurm.conf.cs", node_conf_cluster(ctx, run->blueprint)),
    };
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++)
        found.scripts[i] = script_of(ctx->arena, roll, &JOB_SCRIPTS[i]);
    adopt_slurm_config(ctx, adoption, &found);
}

// The lines that come from security groups, without their copies for a local node's gateway.
static TextList rule_lines(Arena *arena, const char *firewall, TextList gateways) {
    TextList lines = text_split(arena, strstr(text_or(firewall, ""), "# The security groups"), '\n');
    TextList rules = {0};
    for (size_t i = 0; i < lines.count; i++) {
        TextList words = text_words(arena, step_log_printable(arena, bytes_of(lines.items[i]), RULE_LINE_LIMIT));
        if (words.count > 2 && text_equal(words.items[1], "saddr") && !text_list_has(gateways, words.items[2]))
            text_list_add(arena, &rules,
                          text_join(arena, (TextList){.items = words.items + 2, .count = words.count - 2}, " "));
    }
    return rules;
}

static void object_to_difference(Context *ctx, Adoption *adoption, const char *what, TextList found,
                                 TextList recorded) {
    Arena *arena = ctx->arena;
    adoption_object(ctx, adoption, text_format(arena, "%s that only the login node has", what),
                    text_list_except(arena, found, recorded));
    adoption_object(ctx, adoption, text_format(arena, "%s that only the backup has", what),
                    text_list_except(arena, recorded, found));
}

void found_network(Run *run, Adoption *adoption, const RollCall *roll) {
    Context *ctx = run->ctx;
    TextList consoles;
    TextList gateways;
    provisioning_sources(ctx, adoption->cluster->id, &consoles, &gateways);
    const char *recorded =
        template_render(ctx, "node/conf/firewall.nft.cs", node_conf_firewall(ctx, run->blueprint, true));
    object_to_difference(ctx, adoption, "Security rules",
                         rule_lines(ctx->arena, survey_file(ctx->arena, roll->login, "firewall"), gateways),
                         rule_lines(ctx->arena, recorded, gateways));
    const LocalNode *login = record_node(&roll->local, roll->login->node->name);
    AddressList addresses = addresses_of_cluster(ctx, adoption->cluster->id);
    TextList attached = {0};
    for (size_t i = 0; i < addresses.count; i++)
        if (addresses.items[i].state == ADDRESS_ATTACHED)
            text_list_add(ctx->arena, &attached, addresses.items[i].address);
    if (login)
        object_to_difference(ctx, adoption, "Addresses", login->endpoint.hosts, attached);
}

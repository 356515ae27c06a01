#include "runner/restore/found_settings.h"

#include <string.h>

#include "model/clusters/cluster_release.h"
#include "model/clusters/mpi.h"
#include "model/network/address.h"
#include "runner/provision/node_conf.h"

enum {
    SIGN_OF_SLURM = 1,
    SIGN_OF_CONTENT = 2,

    RULE_LINE_LIMIT = 120,
};

// Below 0 where the node cannot have the image.
static int signs_of(Run *run, const RollCall *roll, const ScriptCall *call, const Image *image) {
    Arena *arena = run->ctx->arena;
    if (!text_equal(image->release, survey_text(arena, call, "release")))
        return -1;
    const char *slurm = survey_text(arena, call, "slurm");
    const char *found = image_on(arena, image, run->blueprint->plan->provider)->slurm_version;
    return SIGN_OF_CONTENT * provider_of(run->blueprint)->audit->signs_of_image(run, &roll->stock, call, image) +
           SIGN_OF_SLURM * (text_starts_with(slurm, found) || text_starts_with(slurm, image->declared_slurm_version));
}

// The image that the node shows the most signs of. A tie goes to the expected image if that is part of it. Any other
// tie gives 0, as does a node that fits no image.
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

// The cluster's image is taken from the controller, since Update Image begins there. Other nodes may still lag behind.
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
        cluster_release_note(ctx, node, survey_text(ctx->arena, roll->answers.items[i], "slurm"));
        mpi_record(ctx, node->id, survey_text(ctx->arena, roll->answers.items[i], "pmix"),
                   survey_text(ctx->arena, roll->answers.items[i], "mpirun"));
        if (!image_id)
            text_list_add(ctx->arena, &unknown, node->name);
        else if (wanted != recorded || image_id != expected)
            *LIST_PUSH(ctx->arena, &found) = (FoundImage){node->name, image_id};
    }
    adopt_images(ctx, adoption, wanted, found);
    adoption_object(ctx, adoption, "Nodes with an image that the backup lacks. An operator can add it", unknown);
}

void found_mounts(Run *run, Adoption *adoption, const RollCall *roll) {
    VolumeList volumes = volume_list(run->ctx, adoption->cluster->project_id);
    FoundMountList found = provider_of(run->blueprint)->audit->find_mounts(run, &roll->stock, roll->login, volumes);
    if (found.count)
        adopt_mounts(run->ctx, adoption, found);
}

// The text of a prolog or epilog, from the node with the highest fence: that node was changed last.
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
    FOR_EACH_TEXT (line, lines) {
        TextList words = text_words(arena, step_log_printable(arena, bytes_of(line), RULE_LINE_LIMIT));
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
    TextList found;
    if (!provider_of(run->blueprint)->audit->find_addresses(&roll->stock, roll->login->node, &found))
        return;
    AddressList addresses = addresses_of_cluster(ctx, adoption->cluster->id);
    TextList attached = {0};
    FOR_EACH (address, addresses)
        if (address->state == ADDRESS_ATTACHED)
            text_list_add(ctx->arena, &attached, address->address);
    object_to_difference(ctx, adoption, "Addresses", found, attached);
}

#include "model/catalog/catalog_kinds.h"

#include <inttypes.h>

#include "base/cidr.h"
#include "db/db.h"
#include "model/catalog/package_names.h"
#include "model/catalog/package_source.h"
#include "model/containers/image_containers.h"
#include "model/kit/name.h"
#include "model/machines/machine.h"

#define LIVE_CLUSTERS                                                                                                  \
    "select 'cluster ' || p.name || '/' || c.name from clusters c join projects p on p.id = c.project_id"              \
    " where c.status not in ('terminated', 'deleted')"

enum {
    TEXT_LIMIT = 500,
    COMMAND_LIMIT = 2000,
    FLOOR_LIMIT = 100000,
    MIB_LIMIT = 1024 * 1024 * 1024,
};

static const char *const PROVIDERS[] = {"pool", "local", NULL};
static const char *const SYSTEMS[] = {"debian", "ubuntu", NULL};

static const Pattern MIRROR = {"^(https?://[][A-Za-z0-9.:-]+|file:/*)(/[A-Za-z0-9._~+/-]*)?$", 300,
                               "an http, https or file URL without a password, spaces or a query"};
static const Pattern RANGE = {"^[0-9A-Fa-f:.]+(/[0-9]+)?$", 50, "addresses or ranges, like 192.0.2.7 or 192.0.2.16/28"};
static const Pattern IMAGE_NAME = {"^[a-z]([a-z0-9.-]*[a-z0-9])?$", NAME_LIMIT,
                                   "lowercase letters, digits, dots and hyphens, starting with a letter"};
static const Pattern RELEASE = {"^[a-z]+$", 30, "the code name in lowercase letters, like trixie"};
static const Pattern SLURM_VERSION = {"^[0-9]{2}\\.[0-9]{2}$", 10, "the release's two numbers, like 24.11"};
static const Pattern ALTERNATIVE = {"^([a-z0-9][a-z0-9.+*-]+|(/[A-Za-z0-9._+-]+)+)$", 200,
                                    "names of packages, in which * stands for anything, or absolute paths"};
static const Pattern CONTAINER = {"^[^=]+=[^=]+$", TEXT_LIMIT,
                                  "NAME=REFERENCE, like tools=registry.example/team/tools:1"};
static const Pattern GPU_MODEL = {"^[A-Za-z0-9][A-Za-z0-9 ._()/+-]*$", LABEL_LIMIT,
                                  "letters, digits, spaces and . _ ( ) / + -"};
static const Pattern GPU_TYPE = {"^[a-z][a-z0-9._-]*$", NAME_LIMIT,
                                 "a lowercase letter, then lowercase letters, digits and . _ -"};

static const CatalogField SITE_FIELDS[] = {
    {"name", "Name", ENTRY_NAME, .flags = ENTRY_REQUIRED | ENTRY_FIXED},
    {"title", "Title", ENTRY_LINE, ENTRY_REQUIRED, .most = LABEL_LIMIT},
    {"provider", "Provider", ENTRY_LINE, ENTRY_REQUIRED | ENTRY_FIXED, .choices = PROVIDERS,
     .hint = "A pool site has machines that you register. A local site makes nodes on the console's own host."},
    {"package_mirror", "Package mirror", ENTRY_LINE, ENTRY_POOL_ONLY, .pattern = &MIRROR,
     .hint = "Without one, each machine installs from its own sources."},
    {"power_cycle_command", "Power-cycle command", ENTRY_LINE, ENTRY_POOL_ONLY | ENTRY_SEALED, .most = COMMAND_LIMIT,
     .hint =
         "A shell command that runs on the runner's host. It is stored sealed, and operators can read and export it."},
    {"reimage_command", "Reimage command", ENTRY_LINE, ENTRY_POOL_ONLY | ENTRY_SEALED, .most = COMMAND_LIMIT,
     .hint = "Likewise. It also runs unasked on every machine that a cluster releases, head nodes too. A "
             "machine passes to another project only after it."},
    {"projects_trust_each_other", "Projects trust each other", ENTRY_FLAG, ENTRY_POOL_ONLY,
     .hint = "Machines then pass between projects without a reimaging, although a cluster's root can plant what no "
             "cleaning finds."},
    {"attach_command", "Attach command", ENTRY_LINE, ENTRY_POOL_ONLY | ENTRY_SEALED, .most = COMMAND_LIMIT,
     .hint = "Runs on the runner's host too. It attaches and detaches the addresses below. Without it, a "
             "login node has its machine's own."},
    {"public_addresses", "Public addresses", ENTRY_WORDS, ENTRY_POOL_ONLY, .pattern = &RANGE,
     .hint = "Addresses and ranges that only Drover hands out, like 192.0.2.16/28."},
    {"vpc_ranges", "VPC ranges", ENTRY_WORDS, ENTRY_POOL_ONLY, .pattern = &RANGE,
     .hint = "The same for private addresses. Leave out routers and other hosts."},
    {"trusted_ranges", "Trusted ranges", ENTRY_WORDS, ENTRY_POOL_ONLY, .pattern = &RANGE,
     .hint =
         "Your own hosts, such as monitoring, that may reach any port of a cluster's machines but Slurm's and the login node's SSH. Leave out machines that tenants get."},
    {"command_seconds", "Time limit in seconds", ENTRY_NUMBER, ENTRY_POOL_ONLY, .least = 1, .most = DAY_MS / SECOND_MS,
     .usual = "600", .hint = "For each of the commands."},
};

static const CatalogField FAMILY_FIELDS[] = {
    {"name", "Name", ENTRY_NAME, .flags = ENTRY_REQUIRED | ENTRY_FIXED},
    {"title", "Title", ENTRY_LINE, ENTRY_REQUIRED, .most = LABEL_LIMIT},
    {"description", "Description", ENTRY_LINE, ENTRY_REQUIRED, .most = TEXT_LIMIT, .hint = "The create form shows it."},
};

static const CatalogField IMAGE_FIELDS[] = {
    {"name", "Name", ENTRY_NAME, ENTRY_REQUIRED | ENTRY_FIXED, .pattern = &IMAGE_NAME,
     .hint = "Name it for its content, like v3-slurm24.11-debian13. It can become the default once it has worked."},
    {"family", "Family", ENTRY_PARENT, .flags = ENTRY_REQUIRED | ENTRY_FIXED},
    {"providers", "Providers", ENTRY_WORDS, ENTRY_REQUIRED | ENTRY_FROZEN, .choices = PROVIDERS,
     .hint = "Local nodes take only Debian images that are a plain list of packages."},
    {"os", "Operating system", ENTRY_LINE, ENTRY_REQUIRED | ENTRY_FROZEN, .choices = SYSTEMS},
    {"release", "Release", ENTRY_LINE, ENTRY_REQUIRED | ENTRY_FROZEN, .pattern = &RELEASE,
     .hint = "The code name: bookworm, trixie, noble."},
    {"slurm_version", "Slurm version", ENTRY_LINE, ENTRY_REQUIRED | ENTRY_FROZEN, .pattern = &SLURM_VERSION,
     .hint = "What the packages should hold, like 24.11. What nodes report takes its place."},
    {"packages", "Packages", ENTRY_WORDS, ENTRY_REQUIRED | ENTRY_FROZEN, .pattern = &PACKAGE_NAME,
     .hint = "Up to 500 names, separated by spaces, commas or lines."},
    {"gpu", "GPU image", ENTRY_FLAG, ENTRY_FROZEN,
     .hint = "It lists the NVIDIA driver and libraries. apt then also uses contrib and non-free."},
    {"alternatives", "Alternatives", ENTRY_ALTERNATIVES, ENTRY_FROZEN, .pattern = &ALTERNATIVE,
     .hint = "What counts as a package being installed already, one package a line: "
             "nvidia-driver: nvidia-open* /usr/bin/nvidia-smi"},
    {"sources", "Package sources", ENTRY_SOURCES, .read_list = package_sources_read,
     .hint =
         "Up to 8 apt repositories besides the machines' own. One without a key keeps the version from being used."},
    {"setup_script", "Set-up script", ENTRY_SCRIPT, ENTRY_SEALED,
     .hint = "Runs as root after the packages are installed, and must be safe to repeat. Up to 64 KiB."},
    {"containers", "Containers", ENTRY_WORDS, .pattern = &CONTAINER,
     .hint =
         "Up to 5 container images that a cluster caches on its volume once it is running, each as NAME=REFERENCE."},
    {"example", "Example", ENTRY_SCRIPT,
     .hint = "A batch script for the folder examples on that volume, where every member can read it. Up to 64 KiB."},
    {"untested", "Untested", ENTRY_FLAG, .hint = "Nobody has run it yet. It is marked so wherever it shows."},
    {"opt_in", "Opt-in", ENTRY_FLAG,
     .hint = "Any other version makes a better default, and Update Image does not choose it unasked."},
    {"notes", "Notes", ENTRY_LINE, .most = TEXT_LIMIT},
};

static const CatalogField PLAN_FIELDS[] = {
    {"name", "Name", ENTRY_NAME, .flags = ENTRY_REQUIRED | ENTRY_FIXED},
    {"site", "Site", ENTRY_PARENT, .flags = ENTRY_REQUIRED | ENTRY_FIXED},
    {"title", "Title", ENTRY_LINE, ENTRY_REQUIRED, .most = LABEL_LIMIT},
    {"cpus", "vCPUs", ENTRY_NUMBER, ENTRY_REQUIRED | ENTRY_FROZEN, .least = 1, .most = 4096},
    {"memory_mib", "Memory in MiB", ENTRY_NUMBER, ENTRY_REQUIRED | ENTRY_FROZEN, .least = 256, .most = MIB_LIMIT},
    {"gpus", "GPUs", ENTRY_NUMBER, ENTRY_FROZEN, .most = 64, .usual = "0"},
    {"gpu_model", "GPU model", ENTRY_LINE, ENTRY_FROZEN, .pattern = &GPU_MODEL, .hint = "As nvidia-smi names it."},
    {"gpu_type", "GPU type", ENTRY_LINE, ENTRY_FROZEN, .pattern = &GPU_TYPE, .hint = "As in --gres=gpu:h100:2."},
    {"gpu_memory_mib", "GPU memory in MiB", ENTRY_NUMBER, ENTRY_FROZEN, .least = 1, .most = MIB_LIMIT,
     .hint = "Of one GPU."},
    {"nccl_floor", "All-reduce floor in GB/s", ENTRY_NUMBER, .least = 1, .most = FLOOR_LIMIT,
     .hint = "For active checks: the least bus bandwidth within one worker. Workers are also held against each other."},
    {"nccl_pair_floor", "Pair all-reduce floor in GB/s", ENTRY_NUMBER, .least = 1, .most = FLOOR_LIMIT,
     .hint = "The same across two workers."},
    {"rdma_floor", "RDMA floor in Gb/s", ENTRY_NUMBER, .least = 1, .most = FLOOR_LIMIT, .hint = "Of one adapter."},
    {"hourly_price", "Hourly price", ENTRY_PRICE, .usual = "0",
     .hint = "Of one node. Running On-Demand clusters follow a change at once."},
    {"node_limit", "Node limit", ENTRY_NUMBER, ENTRY_LOCAL_ONLY, .most = 10000, .hint = "Workers in all clusters."},
    {"simulated", "Simulated GPUs", ENTRY_FLAG, ENTRY_FROZEN | ENTRY_LOCAL_ONLY,
     .hint = "Local nodes have no other kind."},
    {"terms", "Offered terms", ENTRY_TERMS, .hint = "On-Demand is always offered."},
};

static bool has(const CatalogDraft *draft, const char *key) {
    return !catalog_value_is_empty(json_object_get(draft->values, key));
}

static void fault(const CatalogDraft *draft, const char *key, const char *message) {
    fail_field(draft->ctx, text_format(draft->ctx->arena, "%s%s", draft->prefix, key), "%s", message);
}

static void refuse_all(const CatalogDraft *draft, const char *const *keys, const char *message) {
    for (; *keys; keys++)
        if (has(draft, *keys))
            fault(draft, *keys, message);
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void check_ranges(const CatalogDraft *draft, const char *key) {
    Context *ctx = draft->ctx;
    const char *field = text_format(ctx->arena, "%s%s", draft->prefix, key);
    TextList ranges = json_get_texts(ctx->arena, draft->values, key);
    for (size_t i = 0; i < ranges.count && !error_in_field(&ctx->error, field); i++) {
        const char *given = ranges.items[i];
        const char *range = cidr_normalize(ctx->arena, given);
        if (!range)
            fail_field(ctx, field, "%s is neither an address nor a range", given);
        else if (db_exists(ctx, "select where host($1::inet) <> host($2::inet)",
                           PARAMS(range, cidr_normalize(ctx->arena, text_split(ctx->arena, given, '/').items[0]))))
            fail_field(ctx, field, "%s is ambiguous. Write %s for the whole range, or the address alone.", given,
                       range);
    }
}

static void check_site(const CatalogDraft *draft) {
    Context *ctx = draft->ctx;
    if (text_equal(json_get_text(draft->values, "provider"), "local"))
        refuse_all(draft,
                   KEYS("package_mirror", "power_cycle_command", "reimage_command", "attach_command",
                        "public_addresses", "vpc_ranges", "trusted_ranges", "projects_trust_each_other"),
                   "Only a pool site has this");
    else if (!json_get_text(draft->values, "attach_command") &&
             db_exists(ctx, "select from addresses where site_id = $1", PARAMS(DB_INT(draft->id))))
        fail_field(ctx, text_format(ctx->arena, "%sattach_command", draft->prefix),
                   "The command is needed for as long as projects hold addresses of this site");
    check_ranges(draft, "public_addresses");
    check_ranges(draft, "vpc_ranges");
    check_ranges(draft, "trusted_ranges");
}

static void check_local_image(const CatalogDraft *draft) {
    refuse_all(draft, KEYS("gpu", "alternatives", "sources", "setup_script"),
               "Local nodes cannot take this. Offer the version to the pool provider only.");
    if (!text_equal(json_get_text(draft->values, "os"), "debian"))
        fault(draft, "providers", "Local nodes run only Debian");
    if (db_exists(draft->ctx, "select from image_files where image_id = $1", PARAMS(DB_INT(draft->id))))
        fault(draft, "providers", "Local nodes cannot take this version's .deb files");
}

static void check_image(const CatalogDraft *draft) {
    Arena *arena = draft->ctx->arena;
    if (text_list_has(json_get_texts(arena, draft->values, "providers"), "local"))
        check_local_image(draft);
    image_containers_check(draft->ctx, text_format(arena, "%scontainers", draft->prefix),
                           json_get_texts(arena, draft->values, "containers"));
    TextList packages = json_get_texts(arena, draft->values, "packages");
    json_t *alternatives = json_object_get(draft->values, "alternatives");
    for (void *at = json_object_iter(alternatives); at; at = json_object_iter_next(alternatives, at))
        if (!text_list_has(packages, json_object_iter_key(at)))
            fault(
                draft, "alternatives",
                text_format(arena, "The version has no package named %s", name_quote(arena, json_object_iter_key(at))));
}

static void check_local_plan(const CatalogDraft *draft) {
    int64_t taken = db_int(draft->ctx,
                           "select nodes - free_nodes from plan_capacity join plan_inventory using (plan_id)"
                           " where plan_id = $1",
                           PARAMS(DB_INT(draft->id)));
    if (!has(draft, "node_limit"))
        fault(draft, "node_limit", "A plan on a local site needs a node limit");
    else if (json_get_int(draft->values, "node_limit") < taken)
        fault(draft, "node_limit",
              text_format(draft->ctx->arena, "Clusters and private clusters hold %" PRId64 " of its nodes", taken));
    if (json_get_int(draft->values, "gpus") && !has(draft, "simulated"))
        fault(draft, "simulated", "Local nodes have no real GPUs, so the plan must say that they are simulated");
    if (has(draft, "simulated") && !has(draft, "gpu_memory_mib"))
        fault(draft, "gpu_memory_mib", "Simulated GPUs need a memory size");
}

static void check_plan(const CatalogDraft *draft) {
    if (!draft->id && text_equal(json_get_text(draft->values, "name"), MACHINE_SERVICE))
        fault(draft, "name", "This name stands for the machines of controllers and login nodes. Choose another");
    if (!json_get_int(draft->values, "gpus")) {
        refuse_all(draft, KEYS("gpu_model", "gpu_type", "gpu_memory_mib", "simulated", "nccl_floor", "nccl_pair_floor"),
                   "This plan has no GPUs");
    } else {
        if (!has(draft, "gpu_model"))
            fault(draft, "gpu_model", "A plan with GPUs needs a GPU model");
        if (!has(draft, "gpu_type"))
            fault(draft, "gpu_type", "A plan with GPUs needs a GPU type");
    }
    if (text_equal(json_get_text(draft->parent, "provider"), "local"))
        check_local_plan(draft);
    else
        refuse_all(draft, KEYS("node_limit", "simulated"),
                   "Only a plan on a local site has this. A pool plan has the machines that are registered for it.");
}

const CatalogKind CATALOG_SITES = {
    .name = "site",
    .noun = "site",
    .label = "Site",
    .path = "sites",
    .table = "sites",
    .fields = SITE_FIELDS,
    .field_count = COUNT_OF(SITE_FIELDS),
    .order = "e.name",
    .holders = "select 'plan ' || name from plans where site_id = $1 and retired_at is null"
               " union all select 'volume ' || name from volumes where site_id = $1"
               " union all select 'machine ' || name from machines where site_id = $1"
               " union all select 'address ' || host(address) from addresses where site_id = $1",
    .check = check_site,
};

const CatalogKind CATALOG_FAMILIES = {
    .name = "image-family",
    .noun = "image family",
    .label = "Image Family",
    .path = "image-families",
    .table = "image_families",
    .fields = FAMILY_FIELDS,
    .field_count = COUNT_OF(FAMILY_FIELDS),
    .order = "e.id",
    .holders = "select 'version ' || name from images where family_id = $1 and retired_at is null",
};

const CatalogKind CATALOG_IMAGES = {
    .name = "image",
    .noun = "image version",
    .label = "Image Version",
    .path = "images",
    .table = "images",
    .parent = &CATALOG_FAMILIES,
    .fields = IMAGE_FIELDS,
    .field_count = COUNT_OF(IMAGE_FIELDS),
    .order = "e.family_id, e.position",
    .dependents = LIVE_CLUSTERS " and c.image_id = $1",
    .check = check_image,
};

const CatalogKind CATALOG_PLANS = {
    .name = "plan",
    .noun = "plan",
    .label = "Plan",
    .path = "plans",
    .table = "plans",
    .parent = &CATALOG_SITES,
    .fields = PLAN_FIELDS,
    .field_count = COUNT_OF(PLAN_FIELDS),
    .order = "e.name",
    .dependents = LIVE_CLUSTERS " and c.plan_id = $1"
                                " union all select 'private cluster ' || name from private_clusters"
                                " where plan_id = $1 and not released",
    .holders = "select 'machine ' || name from machines where plan_id = $1",
    .check = check_plan,
};

const CatalogKind *catalog_kind_in(Context *ctx, const char *url_path) {
    static const CatalogKind *const KINDS[] = {&CATALOG_SITES, &CATALOG_FAMILIES, &CATALOG_IMAGES, &CATALOG_PLANS};
    TextList segments = text_split(ctx->arena, url_path, '/');
    FOR_EACH_TEXT (segment, segments)
        for (size_t k = 0; k < COUNT_OF(KINDS); k++)
            if (text_equal(segment, KINDS[k]->path))
                return KINDS[k];
    fail(ctx, ERROR_NOT_FOUND, "The catalog has no such part");
    return NULL;
}

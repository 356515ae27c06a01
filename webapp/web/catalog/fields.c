#include "web/catalog/fields.h"

#include "model/catalog/catalog.h"
#include "model/catalog/image.h"
#include "model/catalog/image_file.h"
#include "model/catalog/plan.h"
#include "model/catalog/signing_key.h"
#include "model/catalog/slurm_support.h"
#include "web/kit/kit.h"

static const Shape SOURCE_ENTRY;

// The catalog's kinds have tables of their own, which read their values. The API reference gets their fields from
// there.
static Field field_of(Arena *arena, const CatalogField *entry) {
    static const FieldType TYPES[] = {
        [ENTRY_NUMBER] = FIELD_NUMBER,   [ENTRY_FLAG] = FIELD_FLAG,          [ENTRY_WORDS] = FIELD_TEXTS,
        [ENTRY_TERMS] = FIELD_INTS,      [ENTRY_ALTERNATIVES] = FIELD_TEXTS, [ENTRY_SOURCES] = FIELD_OBJECTS,
        [ENTRY_SIGNING_KEY] = FIELD_TEXT};
    Field field = {entry->key, COMPUTED(TYPES[entry->type] ? TYPES[entry->type] : FIELD_TEXT), .least = entry->least,
                   .most = entry->type == ENTRY_NUMBER || entry->type == ENTRY_LINE ? entry->most : 0,
                   .about = entry->hint};
    if (entry->type == ENTRY_ALTERNATIVES)
        field.flags = FIELD_MAP;
    else if (entry->flags & ENTRY_REQUIRED)
        field.about = text_trim(arena, text_format(arena, "A new entry needs it. %s", text_or(entry->hint, "")));
    else if (entry->type != ENTRY_FLAG)
        field.flags = FIELD_NULLABLE;
    field.flags |= entry->type == ENTRY_PRICE ? FIELD_OR_NUMBER : 0;
    field.shape = entry->type == ENTRY_SOURCES ? &SOURCE_ENTRY : NULL;
    TextList choices = {0};
    for (const char *const *choice = entry->choices; choice && *choice; choice++)
        text_list_add(arena, &choices, *choice);
    field.choices = text_or(text_join(arena, choices, "|"), NULL);
    return field;
}

static const Field IMAGE_FINDINGS_FIELDS[] = {
    {"slurm", COMPUTED(FIELD_TEXT), .flags = FIELD_MAP,
     .about = "For each provider, the version that it last brought."},
    {"past_support", COMPUTED(FIELD_FLAG), .about = "SchedMD no longer supports its Slurm."},
    {"key_fingerprints", COMPUTED(FIELD_TEXTS), .flags = FIELD_MAP, .about = "For each package source."},
    {0},
};
static const Shape IMAGE_FINDINGS = {.is_input = true, .fields = IMAGE_FINDINGS_FIELDS};

static const Field *fields_of(Arena *arena, const CatalogKind *kind) {
    Field *fields = ARENA_ARRAY(arena, Field, kind->field_count + 3);
    for (size_t i = 0; i < kind->field_count; i++)
        fields[i] = field_of(arena, &kind->fields[i]);
    fields[kind->field_count] = (Field){"used_by", COMPUTED(FIELD_TEXTS), .flags = FIELD_READ_ONLY};
    if (kind == &CATALOG_IMAGES)
        fields[kind->field_count + 1] =
            (Field){"found", COMPUTED(FIELD_OBJECT), .flags = FIELD_READ_ONLY, .shape = &IMAGE_FINDINGS};
    return fields;
}

static const Field *source_fields(Arena *arena) {
    LIST_OF(Field) fields = {0};
    for (const CatalogField *field = PACKAGE_SOURCE_FIELDS; field->key; field++)
        *LIST_PUSH(arena, &fields) = field_of(arena, field);
    *LIST_PUSH(arena, &fields) = (Field){0};
    return fields.items;
}

static const Shape SOURCE_ENTRY = {.name = "PackageSource", .is_input = true, .list_fields = source_fields};

static const Field *site_fields(Arena *arena) {
    return fields_of(arena, &CATALOG_SITES);
}

static const Field *family_fields(Arena *arena) {
    return fields_of(arena, &CATALOG_FAMILIES);
}

static const Field *image_fields(Arena *arena) {
    return fields_of(arena, &CATALOG_IMAGES);
}

static const Field *plan_fields(Arena *arena) {
    return fields_of(arena, &CATALOG_PLANS);
}

static void complete_entry(Request *request, const void *item, json_t *answer) {
    json_object_update(answer, ((const CatalogEntry *)item)->values);
    json_object_set_new(answer, "used_by", json_texts(catalog_entry_users(request->ctx, item)));
}

static json_t *found_slurm_of(const Image *image) {
    json_t *versions = json_object();
    FOR_EACH (found, image->found_on)
        json_object_set_new(versions, found->provider, json_text(found->version));
    return versions;
}

static void complete_image_entry(Request *request, const void *item, json_t *answer) {
    complete_entry(request, item, answer);
    const Image *image = image_get(request->ctx, ((const CatalogEntry *)item)->id);
    if (!image)
        return;
    json_t *fingerprints = json_object();
    FOR_EACH (source, image->sources)
        json_object_set_new(fingerprints, source->name,
                            json_texts(signing_key_read(request->arena, bytes_of(source->key)).fingerprints));
    JSON_SET(answer, "{s{sosbso}}", "found", "slurm", found_slurm_of(image), "past_support",
             slurm_is_past_support(request->arena, image->slurm_version, request->ctx->now), "key_fingerprints",
             fingerprints);
}

const Shape SITE_ENTRY = {INPUT("CatalogSite", CatalogEntry), .list_fields = site_fields, .complete = complete_entry};
const Shape FAMILY_ENTRY = {INPUT("CatalogFamily", CatalogEntry), .list_fields = family_fields,
                            .complete = complete_entry};
const Shape IMAGE_ENTRY = {INPUT("CatalogImage", CatalogEntry), .list_fields = image_fields,
                           .complete = complete_image_entry};
const Shape PLAN_ENTRY = {INPUT("CatalogPlan", CatalogEntry), .list_fields = plan_fields, .complete = complete_entry};

static const Field FAMILY_IN_FILE_FIELDS[] = {
    {COMPUTED(FIELD_PART), .shape = &FAMILY_ENTRY},
    {"versions", COMPUTED(FIELD_OBJECTS), .shape = &IMAGE_ENTRY},
    {0},
};
static const Shape FAMILY_IN_FILE = {.name = "CatalogFileFamily", .is_input = true, .fields = FAMILY_IN_FILE_FIELDS};

static const Field CATALOG_FILE_FIELDS[] = {
    {"sites", COMPUTED(FIELD_OBJECTS), .shape = &SITE_ENTRY},
    {"image_families", COMPUTED(FIELD_OBJECTS), .shape = &FAMILY_IN_FILE},
    {"plans", COMPUTED(FIELD_OBJECTS), .shape = &PLAN_ENTRY},
    {0},
};
const Shape CATALOG_FILE = {.name = "CatalogFile", .is_input = true, .fields = CATALOG_FILE_FIELDS};

static const Field PLAN_ANSWER_FIELDS[] = {
    {"name", IN(Plan, name)},
    {"title", IN(Plan, title)},
    {"site", IN(Plan, site)},
    {"cpus", IN(Plan, cpus)},
    {"memory_mib", IN(Plan, memory_mib)},
    {"gpus", IN(Plan, gpus)},
    {"gpu_model", IN(Plan, gpu_model), .flags = FIELD_NULLABLE},
    {"gpu_memory_mib", IN(Plan, gpu_memory_mib), .flags = FIELD_NULL_IF_ZERO},
    {"simulated_gpus", IN(Plan, simulated)},
    {"free_nodes", IN(Plan, free_nodes), .about = "Those that this project can get."},
    {"withheld", IN(Plan, withheld), .flags = FIELD_NULLABLE, .about = "Why it cannot get the other idle machines."},
    {"unavailable", IN(Plan, obstacle), .flags = FIELD_NULLABLE,
     .about = "Why no node can be had just now, however many are free."},
    {"hourly_price", AS(FIELD_MONEY, Plan, hourly_price)},
    {"terms", AS(FIELD_INTS, Plan, terms)},
    {0},
};
const Shape PLAN_ANSWER = {ANSWER("Plan", Plan), .fields = PLAN_ANSWER_FIELDS};

static void complete_image(Request *request, const void *item, json_t *answer) {
    const Image *image = item;
    JSON_SET(answer, "{sosbso}", "found_slurm", found_slurm_of(image), "past_support",
             slurm_is_past_support(request->arena, image->slurm_version, request->ctx->now), "unavailable",
             json_text(image_lack(request->arena, image)));
}

static const Field IMAGE_ANSWER_FIELDS[] = {
    {"name", IN(Image, name)},
    {"family", IN(Image, family)},
    {"release", IN(Image, release)},
    {"slurm_version", IN(Image, slurm_version),
     .about = "The newest release in `found_slurm`. While that is empty, the one that the version declares."},
    {"found_slurm", COMPUTED(FIELD_TEXT), .flags = FIELD_MAP,
     .about = "For each provider, the version that it last brought."},
    {"past_support", COMPUTED(FIELD_FLAG), .about = "SchedMD no longer supports `slurm_version`."},
    {"unavailable", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE, .about = "Why no cluster can take it just now."},
    {"latest", IN(Image, latest)},
    {"os", IN(Image, os), .choices = "debian|ubuntu"},
    {"providers", IN(Image, providers)},
    {"gpu", IN(Image, gpu)},
    {"untested", IN(Image, untested)},
    {"opt_in", IN(Image, opt_in), .about = "Any other version makes a better default."},
    {"worked_on", IN(Image, worked_on),
     .about = "The providers where it has worked. Such a version is the default before a newer one."},
    {0},
};
const Shape IMAGE_ANSWER = {ANSWER("Image", Image), .complete = complete_image, .fields = IMAGE_ANSWER_FIELDS};

static const Field IMAGE_FILE_ANSWER_FIELDS[] = {
    {"name", IN(ImageFile, name)},
    {"size", IN(ImageFile, size)},
    {"sha256", IN(ImageFile, sha256)},
    {"added_at", AS(FIELD_TIME, ImageFile, added_at)},
    {0},
};
const Shape IMAGE_FILE_ANSWER = {ANSWER("ImageFile", ImageFile), .fields = IMAGE_FILE_ANSWER_FIELDS};

static void complete_catalog_change(Request *request, const void *item, json_t *answer) {
    (void)request;
    JSON_SET(answer, "{ss}", "kind", ((const CatalogChange *)item)->kind->name);
}

static const Field CATALOG_CHANGE_ANSWER_FIELDS[] = {
    {"kind", COMPUTED(FIELD_TEXT)},
    {"name", IN(CatalogChange, name)},
    {"added", IN(CatalogChange, added)},
    {"changed", IN(CatalogChange, changes)},
    {0},
};
static const Shape CATALOG_CHANGE_ANSWER = {ANSWER("CatalogChange", CatalogChange), .complete = complete_catalog_change,
                                            .fields = CATALOG_CHANGE_ANSWER_FIELDS};

static const Field CATALOG_IMPORT_ANSWER_FIELDS[] = {
    {"changes", AS(FIELD_OBJECTS, CatalogImport, changes), .shape = &CATALOG_CHANGE_ANSWER},
    {"unchanged", IN(CatalogImport, unchanged)},
    {0},
};
const Shape CATALOG_IMPORT_ANSWER = {ANSWER("CatalogImport", CatalogImport), .fields = CATALOG_IMPORT_ANSWER_FIELDS};

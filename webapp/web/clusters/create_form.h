// The sections of the create form. Each has a part in templates/console/clusters/create/parts, and a row in create.c.
#pragma once

#include "model/access/ssh_key.h"
#include "model/billing/private_cluster.h"
#include "model/catalog/plan.h"
#include "model/clusters/cluster_create.h"
#include "web/kit/field.h"

// A card of the Plan Configuration: a plan, or a Private Cluster with its plan.
typedef struct {
    const char *value; // of the field "plan"
    const Plan *plan;
    const PrivateCluster *reserved; // NULL on the GPU tab
    int64_t free_nodes;
} Offer;

typedef struct {
    Request *request;
    bool untouched; // neither submitted nor cloned, so sections offer their defaults
    ClusterRequest wanted;
    LIST_OF(Offer) offers;
    SshKeyList keys;
    bool key_added;           // by this request, and for good
    const char *upload_fault; // why the uploaded file is no script
} CreateForm;

typedef struct {
    // Reads what the form spells otherwise than the API does into `wanted`, which has the rest by then. May be NULL.
    void (*read)(CreateForm *form, const Form *sent);
    // Adds its fields to the view, holding what is wanted and the context's faults.
    void (*show)(const CreateForm *form, View *view);
} CreateSection;

extern const CreateSection name_section;
extern const CreateSection image_section;
extern const CreateSection plan_section;
extern const CreateSection pricing_section;
extern const CreateSection access_section;
extern const CreateSection storage_section;
extern const CreateSection security_group_section;
extern const CreateSection lifecycle_section;
extern const CreateSection slurm_section;

void offers_load(CreateForm *form);

typedef bool OfferTest(Arena *arena, const Offer *offer, const void *thing);

// Whether a public key was pasted into the Access section.
bool access_has_new_key(const CreateForm *form);

// Adds that key to the project and chooses it.
bool access_add_new_key(CreateForm *form);

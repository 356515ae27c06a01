// The sections of the create form. Each has a file here, a part in templates/console/create/parts and a row in form.c.
#pragma once

#include "model/cluster_create.h"
#include "model/plan.h"
#include "model/ssh_key.h"
#include "pages/kit/field.h"

typedef struct {
    Request *request;
    bool untouched; // nothing was submitted, so sections offer their defaults
    ClusterRequest wanted;
    PlanList plans;
    SshKeyList keys;
    bool key_added; // by this request, and for good
} CreateForm;

typedef struct {
    // Copies the section's fields from the submitted form into `wanted`.
    void (*read)(CreateForm *form, const Form *sent);
    // Adds its fields to the view, holding what is wanted and the context's faults.
    void (*show)(const CreateForm *form, View *view);
} CreateSection;

extern const CreateSection name_section;
extern const CreateSection image_section;
extern const CreateSection plan_section;
extern const CreateSection access_section;
extern const CreateSection storage_section;
extern const CreateSection security_group_section;

// Whether a public key was pasted into the Access section.
bool access_has_new_key(const CreateForm *form);

// Adds that key to the project and chooses it.
bool access_add_new_key(CreateForm *form);

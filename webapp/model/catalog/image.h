// What is installed on nodes: families, each with its versions.
#pragma once

#include "model/catalog/package_source.h"
#include "model/catalog/plan.h"

// What counts as a package being installed already, so that a driver which the operator chose stays.
typedef struct {
    const char *package; // one of the image's
    TextList accepted;   // each a name of an installed package, in which * stands for anything, or a file's path
} ImageAlternative;

typedef struct {
    const char *provider;
    const char *version; // "26.05.5"
} ImageSlurm;

typedef struct {
    Id id;
    const char *name;
    const char *family;
    const char *family_title;
    const char *family_description;
    const char *os;            // as ID in os-release: "debian" or "ubuntu"
    const char *release;       // as VERSION_CODENAME
    const char *slurm_version; // the release of `found_slurm`, or else the declared one
    const char *declared_slurm_version;
    const char *found_slurm;      // the newest of `found_on`; NULL for none
    LIST_OF(ImageSlurm) found_on; // what was last installed from it, for each provider
    TextList packages;
    TextList providers; // those that it suits
    bool gpu;           // it brings the driver and libraries
    LIST_OF(ImageAlternative) alternatives;
    PackageSourceList sources;
    const char *setup_script; // runs as root after the packages; has a shebang; NULL for none
    TextList containers;      // to cache, as NAME=REFERENCE
    const char *example;      // a batch script; NULL for none
    bool untested;            // nobody has run it; say so wherever it shows
    bool opt_in;              // only for whoever chooses it
    const char *notes;        // may be NULL
    TextList worked_on;       // the providers where a worker has passed its test job with it
    bool latest;              // in its family
} Image;

typedef LIST_OF(Image) ImageList;

// By family, the latest version first.
ImageList image_list(Context *ctx);

// Also finds one that was removed.
Image *image_get(Context *ctx, Id id);

// An empty name gives the default. NULL, without failing, for an unknown one. The image can be neither changed nor
// removed until the transaction ends.
Image *image_named(Context *ctx, const char *name);

// Whether it makes a better default than `other`, which may be NULL: an opt-in version comes last, and one that has
// worked comes before a newer one. Without a plan, any provider counts.
bool image_is_surer(const Image *image, const Image *other, const Plan *plan);

// The default first, and then as `image_list` has them.
ImageList image_list_by_default(Context *ctx);

// A worker has passed its test job for the first time since it got its cluster's image.
bool image_note_worked(Context *ctx, Id node_id);

// What the version installs has changed, so neither its having worked nor the Slurm that was found still counts.
bool image_forget_worked(Context *ctx, Id id);

// The image has just brought this Slurm. Text that is no version is ignored.
bool image_note_slurm(Context *ctx, Id id, const char *provider, const char *version);

// A copy whose `slurm_version` and `found_slurm` go by this provider alone.
Image *image_on(Arena *arena, const Image *image, const char *provider);

// The surest that suits the plan, held likewise. NULL, without failing, where none does.
Image *image_default_for(Context *ctx, const Plan *plan);

// What an operator has to do before the image can be installed anywhere, as a sentence; NULL where it is ready.
const char *image_lack(Arena *arena, const Image *image);

// Why the image cannot run on the plan's machines, as a sentence; NULL where it can.
const char *image_obstacle(Arena *arena, const Image *image, const Plan *plan);

// Brings an admin's choice of a volume's writers to its folders. It restarts nothing, and changes no file in them.
#include "runner/provision/folders.h"

static bool set_up_folders(Run *run) {
    const char *fault;
    if (!folders_apply_to(run, json_get_text(run->parameters, "volume"), &fault))
        return false;
    return !fault || run_blame(run, (TextList){0}, fault, NULL);
}

static const Step STEPS[] = {
    {"folders", "Set up the volume's folders", set_up_folders},
};

const Kind KIND_FOLDERS = {
    .name = "folders",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "The Volumes tab shows who can write in each folder now. Mend the cause, then retry.",
};

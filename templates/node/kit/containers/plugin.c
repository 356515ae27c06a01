// Slurm's plugin for --container-image. It carries the options to the workers and puts kit/container.py before each
// task, which does all the rest. Each node builds it against its own Slurm: see plugin.sh.
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <slurm/slurm.h>
#include <slurm/spank.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// Slurm sends an option under its plugin's name, and a worker that knows no such plugin drops it without a word. With
// this name, queued jobs and mixed nodes keep their containers while a cluster moves to Pyxis or from it.
SPANK_PLUGIN(pyxis, 1)

#if SLURM_VERSION_NUMBER < SLURM_VERSION_NUM(23, 11, 0)
spank_err_t spank_prepend_task_argv(spank_t spank, int argc, const char *argv[]);
#endif

#define LAYERS "/var/lib/drover/layers"
#define CONTAINER_PY "/var/lib/drover/kit/container.py"
#define STEP_SH "/var/lib/drover/kit/containers/step.sh"
#define COMMAND(...) ((const char *[]){__VA_ARGS__, NULL})

typedef struct {
    const char *name;
    const char *argument; // NULL for a flag
    const char *help;
    const char *list; // for an option that adds up: the variable with all its values, as Slurm sends only the last
    char *value;
} Option;

enum {
    IMAGE,
    NAME,
    SAVE
};

static Option options[] = {
    [IMAGE] = {"container-image", "IMAGE",
               "run in a container: a cached image's name, [REGISTRY#]IMAGE[:TAG], a .sqsh file or an archive"},
    [NAME] = {"container-name", "NAME", "keep the container's changes on the node, or join it while it runs"},
    [SAVE] = {"container-save", "PATH", "save the container as a .sqsh file at the end"},
    {"container-mounts", "SRC:DST[:FLAGS][,...]", "mount into the container; join flags with +, as in ro+rprivate",
     "SLURM_DROVER_CONTAINER_MOUNTS"},
    {"container-workdir", "PATH", "the folder to start in, in place of the image's"},
    {"container-env", "NAME[,...]", "variables of the job that win over the image's", "SLURM_DROVER_CONTAINER_ENV"},
    {"container-unshare", "NS[,...]", "give the container its own net, ipc or uts namespace"},
    {"container-writable", NULL, "let the image's own files be edited too"},
    {"container-readonly", NULL, "let nothing in the image change"},
    {"container-mount-home", NULL, "mount your home (the default)"},
    {"no-container-mount-home", NULL, "leave your home out"},
    {"container-remap-root", NULL, "appear as root, with no further rights"},
    {"no-container-remap-root", NULL, "appear as yourself (the default)"},
    {"container-entrypoint", NULL, "run the image's entrypoint first"},
    {"no-container-entrypoint", NULL, "skip the image's entrypoint (the default)"},
    {"container-entrypoint-log", NULL, "show what the entrypoint prints"},
};

enum {
    OPTION_COUNT = sizeof options / sizeof *options,
    MOST_ARGUMENTS = OPTION_COUNT + 16
};

// Of a step with a container, in its slurmstepd.
static struct {
    char *folder;
    char *owner;
    uint32_t tasks, ended_tasks, node;
    int fetcher;   // a socket to step.sh, which fetches images as root
    int user_lock; // keeps step.sh from clearing away what the step's user has on this node
    bool was_killed;
} step = {.fetcher = -1};

static bool is_wanted;
static bool step_overlaps;
static char *hidden_memory;

__attribute__((format(printf, 1, 2))) static char *format(const char *pattern, ...) {
    va_list arguments;
    char *text;
    va_start(arguments, pattern);
    int length = vasprintf(&text, pattern, arguments);
    va_end(arguments);
    if (length < 0)
        abort();
    return text;
}

static bool takes_next_word(const char *option) {
    static const char srun_flags[] =
        " bcast compress contiguous disable-status exact exclusive hold immediate kill-on-bad-exit label multi-prog nice"
        " no-kill overcommit oversubscribe preserve-env propagate pty quiet quit-on-interrupt resv-ports send-libs"
        " spread-job unbuffered use-min-nodes verbose whole x11 ";
    if (option[1] != '-') {
        const char *after_flags = option + 1 + strspn(option + 1, "EHOQXZlsuv");
        return strlen(after_flags) == 1 && !strchr("IKk", *after_flags);
    }
    for (int i = 0; i < OPTION_COUNT; i++)
        if (strcmp(option + 2, options[i].name) == 0)
            return options[i].argument;
    return !strchr(option, '=') && !strstr(srun_flags, format(" %s ", option + 2));
}

// glibc gives a constructor the program's arguments, which Slurm shows to no plugin. The user's program may have an
// --overlap of its own, so only the words before it count. A lone colon starts the options of another component.
__attribute__((constructor)) static void look_for_overlap(int argc, char **argv) {
    bool in_options = true;
    step_overlaps = getenv("SLURM_OVERLAP");
    for (int i = 1; i < argc && !step_overlaps; i++) {
        if (!in_options || argv[i][0] != '-' || strcmp(argv[i], "--") == 0)
            in_options = strcmp(argv[i], ":") == 0;
        else if (strncmp(argv[i], "--overl", strlen("--overl")) == 0) // its shortest spelling
            step_overlaps = true;
        else if (takes_next_word(argv[i]))
            i++;
    }
}

static const char *variable(spank_t spank, const char *name) {
    char **environment = environ;
    if (spank_remote(spank) && spank_get_item(spank, S_JOB_ENV, &environment) != ESPANK_SUCCESS)
        return NULL;
    for (size_t length = strlen(name); *environment; environment++)
        if (strncmp(*environment, name, length) == 0 && (*environment)[length] == '=')
            return *environment + length + 1;
    return NULL;
}

static bool list_ends_with(const char *list, const char *last) {
    size_t length = strlen(list);
    size_t last_length = strlen(last);
    return length >= last_length && strcmp(list + length - last_length, last) == 0 &&
           (length == last_length || list[length - last_length - 1] == ',');
}

static int take_option(int index, const char *value, int remote) {
    Option *option = &options[index];
    char *earlier = option->value;
    const char *inherited = option->list && !remote ? getenv(option->list) : NULL;
    if (!option->argument)
        value = "";
    else if (!earlier && inherited && list_ends_with(inherited, value))
        value = inherited;
    bool adds = option->list && earlier && *value;
    if (adds && list_ends_with(earlier, value))
        return 0;
    option->value = adds ? format("%s,%s", earlier, value) : format("%s", value);
    free(earlier);
    return 0;
}

// Gives the number of arguments that `arguments` has afterwards.
static int add_options(const char **arguments) {
    int count = 0;
    while (arguments[count])
        count++;
    for (const Option *option = options; option < options + OPTION_COUNT; option++)
        if (option->value)
            arguments[count++] = format("--%s=%s", option->name, option->value);
    return count;
}

// Starts a program on one end of a socket, and gives the other end, or -1.
static int start(const char **arguments, char *const *environment, pid_t *pid) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int target = STDIN_FILENO; target <= STDERR_FILENO; target++)
        posix_spawn_file_actions_adddup2(&actions, ends[1], target);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int error = posix_spawn(pid, arguments[0], &actions, &attributes, (char *const *)arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (!error)
        return ends[0];
    close(ends[0]);
    return -1;
}

// Shows the program's output to the user. False if it fails.
static bool run(const char **arguments, char *const *environment) {
    pid_t pid = 0;
    FILE *output = fdopen(start(arguments, environment, &pid), "r");
    if (!output)
        return false;
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, output) > 0)
        slurm_spank_log("%.*s", (int)strcspn(line, "\n"), line);
    free(line);
    fclose(output);
    int status = -1;
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    return status == 0;
}

// Slurm has one set of a plugin's options for all parts of a heterogeneous step, so all would get the last one's.
static bool parts_agree(void) {
    static char *first;
    char *own = format("%s %s", options[IMAGE].value ?: "", options[NAME].value ?: "");
    first = first ?: own;
    return spank_context() != S_CTX_LOCAL || strcmp(first, own) == 0;
}

static char *variable_for(const Option *option) {
    char *name = format("PYXIS_%s", option->name);
    for (char *at = name; *at; at++)
        *at = *at == '-' ? '_' : (char)toupper(*at);
    return name;
}

// An option may come from a variable, and under --export only those whose names begin with SLURM_ reach the worker.
static void carry_variables(spank_t spank) {
    for (const Option *option = options; option < options + OPTION_COUNT; option++) {
        char *name = variable_for(option);
        char *carrier = format("SLURM_DROVER_%s", name);
        const char *value = variable(spank, spank_remote(spank) ? carrier : name);
        if (spank_remote(spank) && value) {
            spank_setenv(spank, name, value, false);
            spank_unsetenv(spank, carrier);
        } else if (value) {
            setenv(carrier, value, true);
        } else if (!spank_remote(spank)) {
            unsetenv(carrier);
        }
        free(carrier);
        free(name);
    }
}

// In srun, salloc and sbatch, so that a mistake is refused before the job waits for days.
static bool check_options(bool is_withheld) {
    if (!parts_agree()) {
        slurm_error("The parts of one srun cannot have different containers. Start each with srun --het-group");
        return false;
    }
    if (is_wanted && is_withheld) {
        slurm_error("--container-image is not ready on every worker yet. An admin can see why in the console");
        return false;
    }
    bool any_is_set = is_wanted;
    for (const Option *option = options; option < options + OPTION_COUNT; option++) {
        any_is_set = any_is_set || option->value;
        if (option->list && option->value)
            setenv(option->list, option->value, true);
    }
    const char *arguments[MOST_ARGUMENTS] = {CONTAINER_PY, "--check"};
    add_options(arguments);
    // Inside a container there is no kit. The worker checks again.
    return !any_is_set || access(CONTAINER_PY, X_OK) != 0 || run(arguments, environ);
}

// The parent is root's, so that root can later remove what is below without following a user's link.
static bool make_user_folders(uid_t uid, gid_t gid) {
    static const char *const NAMES[] = {"steps", "named", "images"};
    char *home = format(LAYERS "/%u", uid);
    bool made = mkdir(home, 0755) == 0 || errno == EEXIST;
    step.user_lock = open(home, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    free(home);
    made = made && fchmod(step.user_lock, 0755) == 0 && TEMP_FAILURE_RETRY(flock(step.user_lock, LOCK_SH)) == 0;
    for (size_t i = 0; made && i < sizeof NAMES / sizeof *NAMES; i++)
        made = (mkdirat(step.user_lock, NAMES[i], 0700) == 0 || errno == EEXIST) &&
               fchownat(step.user_lock, NAMES[i], uid, gid, AT_SYMLINK_NOFOLLOW) == 0;
    return made;
}

// A failure here would drain the node. So it is left to the tasks, which find no folder and say so.
static void begin_step(spank_t spank) {
    uid_t uid;
    gid_t gid;
    uint32_t job;
    uint32_t array = 0;
    uint32_t number;
    spank_get_item(spank, S_JOB_UID, &uid);
    spank_get_item(spank, S_JOB_GID, &gid);
    spank_get_item(spank, S_JOB_ID, &job);
    spank_get_item(spank, S_JOB_ARRAY_ID, &array);
    spank_get_item(spank, S_JOB_STEPID, &number);
    spank_get_item(spank, S_JOB_NODEID, &step.node);
    spank_get_item(spank, S_JOB_LOCAL_TASK_COUNT, &step.tasks);
    // The shell of salloc runs outside, and passes the options on to its steps.
    if (number == SLURM_EXTERN_CONT || number == SLURM_INTERACTIVE_STEP)
        return;
    for (Option *option = options; option < options + OPTION_COUNT; option++) {
        const char *all = option->list ? variable(spank, option->list) : NULL;
        if (all && option->value && list_ends_with(all, option->value))
            option->value = format("%s", all);
    }
    // For this step's PMIx server. Its usual check takes a task's word for its user, which a remapped root gets wrong.
    setenv("PMIX_MCA_psec", "none", false);
    const char *name = number == SLURM_BATCH_SCRIPT ? format("%u.batch", job) : format("%u.%u", job, number);
    step.folder = format(LAYERS "/%u/steps/%s-%d", uid, name, getpid());
    step.owner = format("%u:%u", uid, gid);
    pid_t pid;
    if (make_user_folders(uid, gid))
        step.fetcher = start(COMMAND(STEP_SH, "fetch", format("%u", array && array < NO_VAL ? array : job), name),
                             (char *[]){NULL}, &pid);
}

// Slurm refuses `srun --overlap` the memory that other steps have, if it asks by the CPU. It does so unasked, through
// the job's variable. So that is hidden while srun reads its options, and the step shares all of the job's memory.
static void hide_memory_per_cpu(void) {
    const char *memory = getenv("SLURM_MEM_PER_CPU");
    if (!memory || !getenv("SLURM_JOB_ID"))
        return;
    hidden_memory = format("%s", memory);
    unsetenv("SLURM_MEM_PER_CPU");
}

int slurm_spank_init(spank_t spank, int argc, char **argv) {
    (void)argc;
    (void)argv;
    if (spank_context() == S_CTX_LOCAL && step_overlaps)
        hide_memory_per_cpu();
    if (spank_context() != S_CTX_LOCAL && spank_context() != S_CTX_ALLOCATOR && !spank_remote(spank))
        return 0;
    for (int i = 0; i < OPTION_COUNT; i++) {
        struct spank_option option = {(char *)options[i].name,
                                      (char *)options[i].argument,
                                      (char *)options[i].help,
                                      options[i].argument != NULL,
                                      i,
                                      take_option};
        if (spank_option_register(spank, &option) != ESPANK_SUCCESS)
            return -1;
    }
    return 0;
}

int slurm_spank_init_post_opt(spank_t spank, int argc, char **argv) {
    if (hidden_memory)
        setenv("SLURM_MEM_PER_CPU", hidden_memory, false);
    carry_variables(spank);
    is_wanted = options[IMAGE].value || options[NAME].value || variable(spank, "PYXIS_CONTAINER_IMAGE") ||
                variable(spank, "PYXIS_CONTAINER_NAME");
    // On the login node the plugin is optional, so Slurm would pass over a failure.
    if (!spank_remote(spank) && !check_options(argc && strcmp(argv[0], "withheld") == 0))
        exit(EXIT_FAILURE);
    if (spank_remote(spank) && is_wanted)
        begin_step(spank);
    return 0;
}

int slurm_spank_task_init(spank_t spank, int argc, char **argv) {
    static const char *const FOR_THE_TASK_ALONE[] = {"LD_PRELOAD", "LD_LIBRARY_PATH"};
    (void)argc;
    (void)argv;
    if (!step.folder)
        return 0;
    const char *arguments[MOST_ARGUMENTS] = {CONTAINER_PY, "--launch", step.folder, format("%u", step.tasks),
                                             format("%d", dup(step.fetcher))};
    int count = add_options(arguments);
    arguments[count++] = "--";
    // They name the container's libraries, which would break the node's Python.
    for (size_t i = 0; i < sizeof FOR_THE_TASK_ALONE / sizeof *FOR_THE_TASK_ALONE; i++) {
        const char *name = FOR_THE_TASK_ALONE[i];
        const char *value = variable(spank, name);
        if (value && spank_setenv(spank, format("DROVER_HELD_%s", name), value, true) == ESPANK_SUCCESS)
            spank_unsetenv(spank, name);
    }
    return spank_prepend_task_argv(spank, count, arguments) == ESPANK_SUCCESS ? 0 : -1;
}

static void save_container(void) {
    if (step.was_killed)
        slurm_error("The container is not saved, since a task was killed");
    else if (!run(COMMAND(STEP_SH, "save", step.folder, step.owner), (char *[]){NULL}))
        slurm_error("The container could not be saved");
}

// Once srun has heard of the last task's end it returns, and Slurm kills whatever the step still runs.
int slurm_spank_task_exit(spank_t spank, int argc, char **argv) {
    (void)argc;
    (void)argv;
    int status = 0;
    spank_get_item(spank, S_TASK_EXIT_STATUS, &status);
    step.was_killed = step.was_killed || WIFSIGNALED(status);
    if (!step.folder || ++step.ended_tasks < step.tasks)
        return 0;
    if (step.node == 0 && (options[SAVE].value || variable(spank, "PYXIS_CONTAINER_SAVE")))
        save_container();
    flock(step.user_lock, LOCK_UN);
    run(COMMAND(STEP_SH, "end", step.folder), (char *[]){NULL});
    return 0;
}

#include "slurm/job_files.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "base/buffer.h"

#define NO_TASK (UINT32_MAX - 1) // what %a gives outside an array

enum {
    PAD_MOST = 10
};

// One way to fill a pattern in.
typedef struct {
    const Job *job;
    const char *name; // NULL makes a shell pattern that matches any name
    const char *host;
    bool knows_b;
    bool is_slurm_25_11;
    Buffer path;
    bool has_name;
    bool has_id;
} Filling;

static void add_literal(Filling *filling, const char *text, size_t size) {
    for (size_t i = 0; i < size && filling->path.size < PATH_MAX; i++) {
        if (!filling->name && strchr("*?[\\", text[i]))
            buffer_add_char(&filling->path, '\\');
        buffer_add_char(&filling->path, text[i]);
    }
}

// NULL for a letter that is no symbol.
static const char *value_of(const Filling *filling, char symbol, int width) {
    const Job *job = filling->job;
    bool is_task = job_is_task(job);
    int64_t task = is_task ? job->part : NO_TASK;
    int64_t number = 0;
    switch (symbol) {
    case 'u':
        return job->user;
    case 'x':
        return filling->name ? filling->name : "";
    case 's':
        return "batch";
    case 'N':
        return filling->host;
    case 'j':
    case 'J':
        number = job->raw_id;
        break;
    case 'A':
        number = is_task ? job->number : job->raw_id;
        break;
    case 'a':
        number = task;
        break;
    case 'b':
        if (!filling->knows_b)
            return NULL;
        number = task % 10;
        break;
    case 'n':
    case 't':
        break;
    default:
        return NULL;
    }
    return text_format(filling->path.arena, "%0*" PRId64, width, number);
}

// Takes what follows a "%", and gives the rest. Before a letter that is no symbol, Slurm until 25.05 keeps only the
// character that stands right before it: the "%", or the last digit of a width.
static const char *add_symbol(Filling *filling, const char *at) {
    if (*at == '%') {
        add_literal(filling, at, 1);
        return at + 1;
    }
    const char *symbol = at + strspn(at, "0123456789");
    const char *value = value_of(filling, *symbol, (int)slurm_number(at, PAD_MOST));
    if (!value) {
        const char *kept = (filling->is_slurm_25_11 ? at : symbol) - 1;
        add_literal(filling, kept, (size_t)(symbol - kept));
        return symbol;
    }
    add_literal(filling, value, strlen(value));
    if (*symbol == 'x' && !filling->name)
        buffer_add_char(&filling->path, '*');
    filling->has_name |= *symbol == 'x';
    filling->has_id |= strchr("jJA", *symbol) != NULL;
    return symbol + 1;
}

static const char *fill(Filling *filling, const char *pattern) {
    bool is_escaped = strchr(pattern, '\\') != NULL; // a backslash anywhere turns all symbols off
    const char *folder = text_or(filling->job->work_dir, "");
    if (*pattern != '/') {
        add_literal(filling, folder, strlen(folder));
        add_literal(filling, "/", !text_ends_with(folder, "/"));
    }
    for (const char *at = pattern; *at && filling->path.size < PATH_MAX;) {
        if (*at == '%' && !is_escaped) {
            at = add_symbol(filling, at + 1);
        } else if (*at == '\\') {
            bool is_doubled = at[1] == '\\' && !filling->is_slurm_25_11;
            add_literal(filling, at, is_doubled);
            at += 1 + is_doubled;
        } else {
            add_literal(filling, at++, 1);
        }
    }
    return buffer_text(&filling->path);
}

// What accounting has of a job is its command line, without quotes.
static TextList submit_line_of(Arena *arena, const Job *job) {
    return job->output_pattern ? (TextList){0} : text_words(arena, job->command);
}

static const char *last_part(const char *path) {
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash ? slash + 1 : path;
}

// `long_form` is such as "--output". What follows the script, or is in a wrapped one, is not for sbatch.
static const char *option_of(TextList words, const char *long_form) {
    const char short_form[] = {'-', long_form[2], '\0'};
    const char *value = NULL;
    for (size_t i = 1; i < words.count && !text_starts_with(words.items[i], "--wrap"); i++) {
        const char *word = words.items[i];
        const char *before = words.items[i - 1];
        if (text_equal(before, short_form) || text_equal(before, long_form))
            value = word;
        else if (text_starts_with(word, long_form) && word[strlen(long_form)] == '=')
            value = word + strlen(long_form) + 1;
        else if (text_starts_with(word, short_form))
            value = word + strlen(short_form);
        else if (*word != '-' && (*before != '-' || strchr(before, '=')))
            break;
    }
    return text_or(value, NULL);
}

bool job_is_interactive(Arena *arena, const Job *job) {
    TextList words = submit_line_of(arena, job);
    const char *program = words.count ? last_part(words.items[0]) : NULL;
    return job->output_pattern ? !*job->output_pattern : text_equal(program, "srun") || text_equal(program, "salloc");
}

static const char *output_pattern_of(Arena *arena, const Job *job) {
    return text_or(job->output_pattern, option_of(submit_line_of(arena, job), "--output"));
}

static const char *error_pattern_of(Arena *arena, const Job *job) {
    return text_or(job->error_pattern, option_of(submit_line_of(arena, job), "--error"));
}

bool job_has_error_file(Arena *arena, const Job *job) {
    const char *pattern = error_pattern_of(arena, job);
    return pattern && !text_equal(pattern, output_pattern_of(arena, job));
}

// For the default, Slurm reports the working folder as part of the pattern, though it fills nothing in there.
static TextList patterns_of(Arena *arena, const Job *job, JobStream stream) {
    const char *usual = job_is_task(job) ? "slurm-%A_%a.out" : "slurm-%j.out";
    const char *named = stream == STREAM_ERRORS && job_has_error_file(arena, job) ? error_pattern_of(arena, job)
                                                                                  : output_pattern_of(arena, job);
    const char *folder = text_format(arena, "%s/", text_or(job->work_dir, ""));
    const char *in_folder = text_starts_with(named, folder) ? named + strlen(folder) : NULL;
    TextList patterns = {0};
    if (!named || text_equal(in_folder, usual) ||
        text_equal(in_folder, text_format(arena, "slurm-%" PRId64 ".out", job->raw_id)))
        text_list_add(arena, &patterns, text_or(in_folder, usual));
    if (named)
        text_list_add(arena, &patterns, named);
    return patterns;
}

static void add_new(Arena *arena, TextList *list, const char *text) {
    if (text && list->count < JOB_FILE_PATHS_MOST && !text_list_has(*list, text))
        text_list_add(arena, list, text);
}

static TextList names_of(Arena *arena, const Job *job, const JobPast *past) {
    TextList names = {0};
    if (!past->is_slurm_22)
        add_new(arena, &names, job->name_at_start ? job->name_at_start : job->name);
    FOR_EACH_TEXT (name, past->former_names)
        add_new(arena, &names, name);
    add_new(arena, &names, job->submitted_name);
    add_new(arena, &names, job->name_at_start);
    add_new(arena, &names, job->name);
    if (text_list_has(names, "sbatch")) // it had no name, and 22.05 fills in none
        add_new(arena, &names, "(null)");
    return names;
}

JobFile job_file(Arena *arena, const Job *job, JobStream stream, const JobPast *past) {
    JobFile file = {.is_guess = !job->output_pattern};
    TextList patterns = patterns_of(arena, job, stream);
    TextList names = names_of(arena, job, past);
    const Filling likeliest = {.job = job,
                               .host = past->hosts.count ? past->hosts.items[0] : NULL,
                               .knows_b = !past->is_slurm_22,
                               .is_slurm_25_11 = past->is_slurm_25_11,
                               .path.arena = arena};
    FOR_EACH_TEXT (pattern, patterns) {
        FOR_EACH_TEXT (name, names) {
            Filling named = likeliest;
            named.name = name;
            for (size_t i = 0; i == 0 || i < past->hosts.count; i++) {
                Filling on_host = named;
                on_host.host = i ? past->hosts.items[i] : named.host;
                add_new(arena, &file.paths, fill(&on_host, pattern));
            }
            // It may have run before the cluster's Slurm was updated.
            named.knows_b = past->is_slurm_25_11 || !named.knows_b;
            named.is_slurm_25_11 = false;
            add_new(arena, &file.paths, fill(&named, pattern));
        }
    }
    Filling nameless = likeliest;
    const char *search = fill(&nameless, patterns.items[patterns.count - 1]);
    file.search = nameless.has_name && nameless.has_id ? search : NULL;
    return file;
}

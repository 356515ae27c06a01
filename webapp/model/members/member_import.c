#include "model/members/member_import.h"

#include <string.h>

#include "base/csv.h"
#include "model/kit/name.h"
#include "model/kit/preview.h"
#include "model/members/member_change.h"

enum {
    FAULT_LIMIT = 20,
    ROW_LIMIT = 4 * MEMBER_LIMIT,
};

typedef enum {
    COLUMN_LOGIN,
    COLUMN_KEY,
    COLUMN_SUDO,
    COLUMN_GROUPS,
    COLUMN_USER,
    COLUMN_MAIL,
    COLUMN_UID,
    COLUMN_HOME,
    COLUMN_INHERIT,
    COLUMN_COUNT,
} ImportColumn;

static const CsvColumn COLUMNS[COLUMN_COUNT] = {
    [COLUMN_LOGIN] = {"login|login name|user name|member", true},
    [COLUMN_KEY] = {"public key|public keys|key|keys|ssh key|ssh keys|ssh public key|pubkey", false},
    [COLUMN_SUDO] = {"sudo", false},
    [COLUMN_GROUPS] = {"groups|group", false},
    [COLUMN_USER] = {"console user|linked user", false},
    [COLUMN_MAIL] = {"mail|mail address|email|email address|e-mail|e-mail address", false},
    [COLUMN_UID] = {"uid", false},
    [COLUMN_HOME] = {"home|home directory|home folder", false},
    [COLUMN_INHERIT] = {"inherit files", false},
};

// All the rows of one login name.
typedef struct {
    int line;
    const char **cells;
    TextList keys;
    const char *clash; // the heading of a column in which they differ
} Entry;

typedef LIST_OF(Entry) EntryList;

static void merge_row(Arena *arena, Entry *entry, const CsvRow *row) {
    text_list_add(arena, &entry->keys, row->cells[COLUMN_KEY]);
    for (ImportColumn column = COLUMN_SUDO; column < COLUMN_COUNT; column++) {
        const char *cell = row->cells[column];
        if (*cell && *entry->cells[column] && !text_equal(cell, entry->cells[column]))
            entry->clash = text_split(arena, COLUMNS[column].headings, '|').items[0];
        entry->cells[column] = text_or(entry->cells[column], cell);
    }
}

static EntryList entries_of(Arena *arena, const CsvTable *table) {
    EntryList entries = {0};
    FOR_EACH (row, table->rows) {
        const char *login = row->cells[COLUMN_LOGIN] = text_lower(arena, row->cells[COLUMN_LOGIN]);
        size_t at = *login ? 0 : entries.count;
        while (at < entries.count && !text_equal(entries.items[at].cells[COLUMN_LOGIN], login))
            at++;
        if (at == entries.count)
            *LIST_PUSH(arena, &entries) = (Entry){.line = row->line, .cells = row->cells};
        merge_row(arena, &entries.items[at], row);
    }
    return entries;
}

static bool read_flag(Context *ctx, const char *heading, const char *cell) {
    static const char *const YES[] = {"yes", "y", "true", "t", "1", "x"};
    static const char *const NO[] = {"", "no", "n", "false", "f", "0", "-"};
    const char *word = text_lower(ctx->arena, cell);
    if (text_index(word, YES, COUNT_OF(YES)) >= 0 || text_equal(word, heading))
        return true;
    if (text_index(word, NO, COUNT_OF(NO)) < 0)
        fail_field(ctx, heading, "Write yes or no, not %s", name_quote(ctx->arena, cell));
    return false;
}

static TextList read_groups(Arena *arena, const char *cell) {
    char *text = text_copy(arena, cell);
    for (char *mark = text; (mark = strpbrk(mark, ",;|"));)
        *mark = ' ';
    return text_words(arena, text);
}

// A spreadsheet may write the whole number 1500 as 1500.0.
static const char *read_uid(Arena *arena, const char *cell) {
    return text_ends_with(cell, ".0") ? text_slice(arena, cell, strlen(cell) - 2) : cell;
}

static void add_entry(Context *ctx, const Cluster *cluster, RosterChange change, const Entry *entry) {
    bool sudo = read_flag(ctx, "sudo", entry->cells[COLUMN_SUDO]);
    TextList groups = read_groups(ctx->arena, entry->cells[COLUMN_GROUPS]);
    if (entry->clash)
        fail_field(ctx, entry->clash, "A later row with this login name has another value");
    member_add(ctx, cluster, change,
               &(MemberRequest){.login = entry->cells[COLUMN_LOGIN],
                                .public_keys = &entry->keys,
                                .sudo = &sudo,
                                .user = entry->cells[COLUMN_USER],
                                .mail = entry->cells[COLUMN_MAIL],
                                .groups = &groups,
                                .uid = read_uid(ctx->arena, entry->cells[COLUMN_UID]),
                                .home = entry->cells[COLUMN_HOME],
                                .inherit_files = read_flag(ctx, "inherit files", entry->cells[COLUMN_INHERIT])});
}

// Two passes: members with a given uid go first, or an earlier row might be handed that very number.
static void add_entries(Context *ctx, const Cluster *cluster, RosterChange change, EntryList entries) {
    TextList faults = {0};
    for (size_t i = 0; i < 2 * entries.count && faults.count < FAULT_LIMIT; i++) {
        const Entry *entry = &entries.items[i < entries.count ? i : i - entries.count];
        if (text_is_empty(entry->cells[COLUMN_UID]) == (i < entries.count))
            continue;
        add_entry(ctx, cluster, change, entry);
        if (failed_fatally(ctx))
            return;
        Error error = error_take(ctx);
        FOR_EACH (field, error.fields)
            text_list_format(ctx->arena, &faults, "Line %d, %s: %s.", entry->line, field->field, field->message);
    }
    if (faults.count)
        fail_field(ctx, "file", "%s", text_join(ctx->arena, faults, "\n"));
}

static MemberList members_named(Context *ctx, const Cluster *cluster, EntryList entries) {
    MemberList members = {0};
    for (size_t i = 0; i < entries.count && !failed(ctx); i++) {
        const Member *member = member_find(ctx, cluster->id, entries.items[i].cells[COLUMN_LOGIN]);
        if (member)
            *LIST_PUSH(ctx->arena, &members) = *member;
    }
    return members;
}

static void show(Context *ctx, MemberList members) {
    Buffer facts = {.arena = ctx->arena};
    for (const Member *member = members.items; member && member < members.items + members.count; member++)
        buffer_format(&facts, "%s\t%s\t%s\t%d\t%s\t%s\t%s\t%s\n", member->login, DB_INT(member->uid), member->home,
                      member->sudo, text_or(member->user, ""), text_or(member->mail, ""),
                      text_join(ctx->arena, member->groups, " "), text_join(ctx->arena, member->keys, "\t"));
    preview_show(ctx, buffer_text(&facts));
}

// A preview really adds the members and then rolls back to the savepoint. So it meets the same checks, and shows the
// same ids and homes, as the import itself.
MemberImport members_import(Context *ctx, const Project *project, const Cluster *cluster, Bytes file, bool preview) {
    CsvTable table;
    if (failed(ctx) || !csv_read(ctx, "file", file, COLUMNS, COLUMN_COUNT, ROW_LIMIT, &table))
        return (MemberImport){0};
    EntryList entries = entries_of(ctx->arena, &table);
    db_begin(ctx);
    db_run(ctx, "savepoint preview", NO_PARAMS);
    RosterChange change = member_begin_adding(ctx, project, cluster);
    if (change.version)
        add_entries(ctx, cluster, change, entries);
    MemberImport done = {members_named(ctx, cluster, entries), table.ignored, 0};
    show(ctx, done.members);
    if (preview)
        db_run(ctx, "rollback to savepoint preview", NO_PARAMS);
    else if (preview_confirm(ctx))
        done.operation_id = change.operation_id;
    return db_end(ctx) || preview_is_outdated(ctx) ? done : (MemberImport){0};
}

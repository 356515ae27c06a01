#include "web/access/ways_in.h"

#include "model/access/lockout.h"
#include "model/access/people.h"
#include "model/jobs/job.h"
#include "web/access/fields.h"
#include "web/access/routes.h"

bool ways_in_submit(Request *request, RevokingChange *change, const void *subject) {
    Revocation revocation = {0};
    return input_read(request, &REVOCATION_INPUT, &revocation) && change(request, subject, &revocation);
}

static const char *member_effect(Request *request, const WayIn *way) {
    JobPage page = job_page(request->ctx, way->cluster_id, &(JobFilter){.user = way->login}, &(Listing){.limit = 1});
    TextList counts = {0};
    FOR_EACH (count, page.counts)
        text_list_format(request->arena, &counts, "%s %s", text_count(request->arena, count->jobs, "job"),
                         text_lower(request->arena, count->state));
    return text_format(
        request->arena,
        "Otherwise it is disabled with all its keys, and its SSH sessions and scrontab entries end. Its files "
        "stay, and its other jobs finish.%s%s%s",
        counts.count ? " Last seen: " : "", text_join(request->arena, counts, ", "), counts.count ? "." : "");
}

static const char *effect_of(Request *request, const WayIn *way) {
    static const char *const EFFECTS[] = {
        [WAY_ROOT_KEY] = "Otherwise it stops working, and the SSH sessions that it opened end.",
        [WAY_SUDO] = "Otherwise the member loses it, and its open SSH sessions end.",
        [WAY_PASTED_KEY] =
            "Otherwise it is taken off, and the SSH sessions that it opened end. The member's other keys stay.",
        [WAY_LINK] = "Otherwise it stops working, since whoever made it can take that account.",
    };
    return way->kind == WAY_MEMBER ? member_effect(request, way) : EFFECTS[way->kind];
}

static void add_ways(Request *request, View *view, const Revocation *found) {
    TextList kept = form_texts(request->arena, &request->form, "keep");
    View *field = field_add(request, view, "keep", NULL);
    TextList keyless = {0};
    FOR_EACH (way, found->ways) {
        View *choice = field_add_choice(field, way->id, text_list_has(kept, way->id));
        view_set(choice, "description", way->description);
        view_set(choice, "effect", effect_of(request, way));
        view_set(choice, "user", found->user_id ? NULL : way->user);
        view_set(choice, "project", found->project_id ? NULL : way->project);
        view_set(choice, "ends_for", way->needs == RANK_ADMIN ? "viewer researcher" : "viewer");
        if (way->needs == RANK_ADMIN)
            view_set_flag(view, "had_admin_ways", true);
        if (way->kind == WAY_ROOT_KEY || way->kind == WAY_SUDO)
            view_set_flag(view, "had_root", true);
        if (way_in_is_among_last_keys(way, found->ways) && !text_list_has(keyless, way->cluster))
            text_list_add(request->arena, &keyless, way->cluster);
    }
    field_add_sent(request, view, "last_root_key");
    view_set(view, "keyless", text_join(request->arena, keyless, ", "));
    view_set(view, "adminless", text_join(request->arena, found->adminless, ", "));
}

// The failure of a form that was sent is set aside meanwhile, or the model would do nothing.
void ways_in_add_preview(Request *request, View *view, RevokingChange *change, const void *subject) {
    Context *ctx = request->ctx;
    if (failed_fatally(ctx))
        return;
    Error refusal = error_take(ctx);
    Revocation found = {.is_preview = true};
    change(request, subject, &found);
    if (failed_fatally(ctx) || ctx->error.kind == ERROR_NOT_FOUND)
        return;
    dialog_block(view, error_take(ctx).message);
    ctx->error = refusal;
    add_ways(request, view, &found);
}

void ways_in_confirm(Request *request, NavEntry current, const char *fallback, const Confirmation *confirmation,
                     RevokingChange *change, const void *subject) {
    View *view = dialog_view(request, current, fallback);
    view_set(view, "ask.title", confirmation->title);
    view_set(view, "ask.question", confirmation->question);
    view_set(view, "ask.effect", confirmation->effect);
    view_set(view, "ask.button", confirmation->button);
    ways_in_add_preview(request, view, change, subject);
    view_set(view, "frame.manual", "/docs/people-and-projects#when-somebody-leaves");
    frame_send(request, "console/access/people/revoke.cs", view);
}

void ways_in_add_warnings(Request *request, View *view, Id project_id) {
    LockoutList lockouts = lockouts_on_their_way(request->ctx, project_id);
    FOR_EACH (lockout, lockouts) {
        View *row = view_append(view, "lockouts");
        view_set(row, "description", lockout->description);
        view_set(row, "fault", lockout->fault);
    }
    WayInList ways = ways_in_outliving_roles(request->ctx, 0, project_id);
    FOR_EACH (way, ways) {
        if (!way->project)
            continue;
        View *row = view_append(view, "remaining_ways");
        view_set(row, "user", way->user);
        view_set(row, "description", way->description);
        view_set(row, "project", project_id ? NULL : way->project);
        view_format(row, "url", "/projects/%s/settings/people/%s/end-access", way->project, way->user);
    }
}

static bool end_remains(Request *request, const void *name, Revocation *revocation) {
    return revocation_end_remains(request->ctx, revocation, request->project, name);
}

void page_end_remaining_access(Request *request) {
    const char *name = request_parameter(request, "user");
    const char *settings_url = url_in_project(request, "/settings");
    if (ways_in_submit(request, end_remains, name))
        respond_notice(request, settings_url, "Ending the access of %s, but for what you kept.", name);
    else
        ways_in_confirm(request, NAV_SETTINGS, settings_url,
                        &(Confirmation){.title = "End Access",
                                        .question = "End what has outlived this person's role here?",
                                        .button = "End Access"},
                        end_remains, name);
}

void call_end_remaining_access(Request *request) {
    Revocation revocation = {0};
    reply_done(request, input_read(request, &REVOCATION_INPUT, &revocation) &&
                            end_remains(request, request_parameter(request, "user"), &revocation));
}

static void reply_with_ways(Request *request, Id user_id, Id project_id) {
    WayInList ways = ways_in_list(request->ctx, user_id, project_id);
    REPLY_LIST(request, ways);
}

void call_list_project_ways_in(Request *request) {
    reply_with_ways(request, 0, request->project->id);
}

void call_list_ways_in(Request *request) {
    const Person *person = person_find(request->ctx, request_parameter(request, "user"));
    if (person)
        reply_with_ways(request, person->user.id, 0);
}

void call_list_lockouts(Request *request) {
    LockoutList lockouts = lockouts_on_their_way(request->ctx, request->project->id);
    REPLY_LIST(request, lockouts);
}

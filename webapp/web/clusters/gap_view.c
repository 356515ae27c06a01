#include "web/clusters/gap_view.h"

#include "model/clusters/action.h"
#include "model/clusters/gap.h"
#include "model/clusters/update_image.h"
#include "web/kit/kit.h"

static void add_way(View *view, const char *label, const char *icon, const char *url) {
    View *way = view_append(view, "ways");
    view_set(way, "label", label);
    view_set(way, "icon", icon);
    view_set(way, "url", url);
}

static void add_way_to_image(Request *request, View *view, const char *label, const char *icon, const char *name) {
    const Image *image = image_named(request->ctx, name);
    if (image && !update_image_obstacle(request->ctx, request->cluster, image))
        add_way(view, label, icon,
                url_in_cluster(request, "/actions/update-image?image=%s", url_encode(request->arena, name)));
}

static void add_ways(Request *request, View *view, const Gap *gap) {
    const Cluster *cluster = request->cluster;
    const Action *action = action_named(gap->action);
    if (gap->under_way || !action || !action_is_permitted(action, request->project))
        return;
    if (!text_equal(gap->part, "image")) {
        add_way(view, action->label, action->icon, url_in_cluster(request, "/actions/%s", action->name));
        return;
    }
    add_way_to_image(request, view, "Finish the Update", action->icon, cluster->image);
    if (!text_equal(cluster->whole_image, cluster->image))
        add_way_to_image(request, view, "Go Back", "rotate-ccw", cluster->whole_image);
}

void gaps_add(Request *request, View *view) {
    GapList gaps = gaps_of_cluster(request->ctx, request->cluster);
    TextList labels = {0};
    FOR_EACH (gap, gaps) {
        View *item = view_child(view_child(view, "gaps"), gap->part);
        view_set(item, "title", gap->title);
        view_set_texts(item, "lines", gap->lines);
        view_set(item, "advice", gap->advice);
        view_set_flag(item, "under_way", gap->under_way);
        view_set(item, "look.label", gap->label);
        view_set(item, "look.tone", "amber");
        view_set(item, "look.icon", gap->under_way ? "loader-circle" : "triangle-alert");
        add_ways(request, item, gap);
        if (!gap->under_way)
            text_list_add(request->arena, &labels, gap->label);
    }
    if (!labels.count)
        return;
    View *pill = view_child(view, "gaps_pill");
    view_set(pill, "label", labels.items[0]);
    view_set(pill, "url", url_in_cluster(request, "/details"));
}

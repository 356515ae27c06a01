#include "web/volumes/scope.h"

#include "web/kit/kit.h"

const char *volumes_url(const Request *request, const char *rest) {
    const char *path = text_format(request->arena, "/volumes%s", rest);
    return request->project ? url_in_project(request, "%s", path) : text_format(request->arena, "/catalog%s", path);
}

View *volumes_dialog_view(Request *request) {
    return dialog_view(request, request->project ? NAV_VOLUMES : NAV_CATALOG, volumes_url(request, ""));
}

const Volume *volumes_find(Request *request) {
    return volume_find(request->ctx, volume_scope(request->project), request_parameter(request, "name"));
}

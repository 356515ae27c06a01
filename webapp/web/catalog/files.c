// An image's .deb files. It is a page and not a dialog, since an upload may take longer than scripts wait.
#include "model/catalog/image_file.h"
#include "web/catalog/routes.h"
#include "web/kit/kit.h"

static const Column COLUMNS[] = {
    {.label = "File"},
    {.label = "Size", .style = "number"},
    {.label = "Added At"},
    {.label = "Actions", .style = "center"},
};

static const char *page_url(Request *request) {
    return text_format(request->arena, "/catalog/images/%s/files",
                       url_encode(request->arena, request_parameter(request, "name")));
}

void page_show_files(Request *request) {
    const CatalogEntry *image = catalog_entry_find(request->ctx, &CATALOG_IMAGES, request_parameter(request, "name"));
    if (!image)
        return;
    View *view = frame_view(request, NAV_CATALOG);
    view_set(view, "name", image->name);
    view_set(view, "url", page_url(request));
    view_set(view, "obstacle", image_file_obstacle(request->ctx, image));
    view_format(view, "limits", "Up to %d files of %d MiB each. A file of the same name is replaced.",
                IMAGE_FILE_COUNT_LIMIT, IMAGE_FILE_LIMIT / 1024 / 1024);
    ImageFileList files = image_file_list(request->ctx, image->id);
    FOR_EACH (file, files) {
        View *row = view_append(view, "files");
        view_set(row, "name", file->name);
        view_set(row, "sha256", file->sha256);
        view_set(row, "size", size_text(request->arena, file->size));
        view_set_time(row, "added_at", file->added_at);
        view_format(row, "remove_url", "%s/%s/remove", page_url(request), url_encode(request->arena, file->name));
    }
    field_add(request, view, "file", NULL);
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
    frame_send(request, "console/catalog/files.cs", view);
}

void page_add_file(Request *request) {
    const FormField *file = form_file(&request->form, "file");
    if (!file)
        fail_field(request->ctx, "file", "Please choose a .deb file");
    if (file && image_file_add(request->ctx, request_parameter(request, "name"), file->file_name, file->value))
        respond_notice(request, page_url(request), "Added %s.", file->file_name);
    else
        page_show_files(request);
}

void page_confirm_file_removal(Request *request) {
    const char *question = text_format(request->arena, "Remove %s from %s?", request_parameter(request, "file"),
                                       request_parameter(request, "name"));
    confirm_send(request, NAV_CATALOG, page_url(request),
                 &(Confirmation){.title = "Remove File",
                                 .question = question,
                                 .effect = "Drover keeps no other copy of it.",
                                 .button = "Remove",
                                 .is_destructive = true});
}

void page_remove_file(Request *request) {
    const char *file = request_parameter(request, "file");
    if (image_file_remove(request->ctx, request_parameter(request, "name"), file))
        respond_notice(request, page_url(request), "Removed %s.", file);
    else
        page_confirm_file_removal(request);
}

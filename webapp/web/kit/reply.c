#include "web/kit/reply.h"

#include <string.h>

#include "model/billing/money.h"
#include "model/kit/preview.h"
#include "web/kit/listing_query.h"

static json_t *number_of(const Field *field, int64_t number) {
    bool is_null =
        number < 0 ? field->flags & FIELD_NULL_IF_NEGATIVE : number == 0 && (field->flags & FIELD_NULL_IF_ZERO);
    return is_null ? json_null() : json_integer(number);
}

static json_t *list_of(Request *request, const Field *field, const void *member) {
    AnyList list;
    memcpy(&list, member, sizeof list);
    if (field->type == FIELD_OBJECTS)
        return json_of_items(request, field->shape, list.items, list.count);
    json_t *numbers = json_array();
    for (size_t i = 0; i < list.count; i++)
        json_array_append_new(numbers, json_integer(((const int *)(const void *)list.items)[i]));
    return numbers;
}

static json_t *value_of(Request *request, const Field *field, const void *member) {
    bool hides_negative = field->flags & FIELD_NULL_IF_NEGATIVE;
    switch (field->type) {
    case FIELD_TEXT:
        return json_text(*(const char *const *)member);
    case FIELD_TEXTS:
        return json_texts(*(const TextList *)member);
    case FIELD_NUMBER:
        return number_of(field, *(const int64_t *)member);
    case FIELD_INT:
        return number_of(field, *(const int *)member);
    case FIELD_REAL:
        return hides_negative && *(const double *)member < 0 ? json_null() : json_real(*(const double *)member);
    case FIELD_MONEY:
        return hides_negative && *(const Money *)member < 0 ? json_null()
                                                            : json_money(request->arena, *(const Money *)member);
    case FIELD_FLAG:
        return json_boolean(*(const bool *)member);
    case FIELD_TIME:
        return json_time(*(const Time *)member);
    case FIELD_OBJECT:
    case FIELD_PART:
        return json_of(request, field->shape, member);
    default:
        return list_of(request, field, member);
    }
}

// A computed field is null until the shape's `complete` sets it, and an optional one is left out until then.
json_t *json_of(Request *request, const Shape *shape, const void *item) {
    json_t *object = json_object();
    for (const Field *field = shape->fields; field && field->type; field++) {
        bool is_computed = field->offset == NO_MEMBER;
        json_t *value = is_computed ? json_null() : value_of(request, field, (const char *)item + field->offset);
        if (field->type == FIELD_PART)
            json_object_update_new(object, value);
        else if (!is_computed || !(field->flags & FIELD_OPTIONAL))
            json_object_set_new(object, field->key, value);
    }
    if (shape->complete)
        shape->complete(request, item, object);
    return object;
}

json_t *json_of_items(Request *request, const Shape *shape, const void *items, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_of(request, shape, (const char *)items + i * shape->size));
    return array;
}

static bool fits_answer(Request *request, size_t size) {
    const Call *call = request->route->call;
    return call->answer->size == size ||
           fail(request->ctx, ERROR_INTERNAL, "%s answers with another struct than its row says", call->id);
}

json_t *answer_of(Request *request, const void *item, size_t size) {
    return item && !failed(request->ctx) && fits_answer(request, size)
               ? json_of(request, request->route->call->answer, item)
               : NULL;
}

// Where the answer has a `preview` of its own, that has the id in it.
static void mark_dry_run(Request *request, json_t *body) {
    json_object_set_new(body, "dry_run", json_true());
    if ((request->route->flags & ROUTE_PREVIEWED) && !json_object_get(body, "preview"))
        json_object_set_new(body, "preview", json_text(preview_id(request->ctx)));
}

void reply(Request *request, json_t *body) {
    json_keep(request->arena, body);
    if (!body && !failed(request->ctx))
        fail(request->ctx, ERROR_INTERNAL, "The answer could not be written as JSON");
    if (failed(request->ctx))
        return;
    if (request->dry_run)
        mark_dry_run(request, body);
    int status = request->route->call->status;
    const char *text = text_format(request->arena, "%s\n", json_print(request->arena, body));
    respond(request, status && !request->dry_run ? status : 200, "application/json", bytes_of(text));
}

void reply_done(Request *request, bool is_done) {
    if (is_done && request->dry_run)
        reply(request, json_object());
    else if (is_done && !failed(request->ctx))
        respond(request, 204, NULL, bytes_of(""));
}

void reply_queued(Request *request, Id operation_id, json_t *body) {
    body = body ? body : json_object();
    if (!request->dry_run)
        json_object_set_new(body, "operation", json_integer(operation_id));
    reply(request, body);
}

void reply_page(Request *request, const void *items, size_t count, size_t size, const Listing *listing, int64_t total,
                json_t *beside) {
    json_keep(request->arena, beside);
    if (failed(request->ctx) || !fits_answer(request, size))
        return;
    int64_t end = listing->offset + listing->limit;
    json_t *page =
        json_pack("{s:o, s:I, s:s?}", "items", json_of_items(request, request->route->call->answer, items, count),
                  "total", (json_int_t)total, "next", end < total ? listing_url_at(request, end) : NULL);
    json_object_update(page, beside);
    reply(request, page);
}

void reply_list(Request *request, const void *items, size_t count, size_t size) {
    Listing listing;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    size_t first = (size_t)listing.offset < count ? (size_t)listing.offset : count;
    size_t shown = count - first < (size_t)listing.limit ? count - first : (size_t)listing.limit;
    reply_page(request, shown ? (const char *)items + first * size : NULL, shown, size, &listing, (int64_t)count, NULL);
}

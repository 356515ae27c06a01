#include "pages/kit/script_field.h"

#include "model/clusters/user_script.h"

View *script_field_add(Request *request, View *view, const char *name, const char *text) {
    View *field = field_add(request, view, name, text);
    view_set_int(field, "limit_kib", USER_SCRIPT_KIB);
    return field;
}

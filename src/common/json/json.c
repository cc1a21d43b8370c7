#include "common/json/json.h"

#include "common/json/json-precheck.h"
#include "common/util/error.h"

#include <glib/gi18n.h>
#include <math.h>

JsonObject *gx_json_parse(const char *text, gsize length, GError **error)
{
    if (!gx_json_precheck(text, length, error))
        return NULL;

    g_autoptr(JsonParser) parser = json_parser_new();
    g_autoptr(GError) cause = NULL;
    if (length > 0 && !json_parser_load_from_data(parser, text, (gssize)length, &cause)) {
        /* The message quotes a part of the text, which may end within a character. */
        g_autofree char *reason = g_utf8_make_valid(cause->message, -1);
        if (g_str_has_prefix(reason, "<data>:"))
            return gx_refuse_null(error, _("This is not valid JSON (line %s)."),
                                  reason + strlen("<data>:"));
        return gx_refuse_null(error, _("This is not valid JSON (%s)."), reason);
    }

    JsonNode *root = json_parser_get_root(parser);
    if (!root || !JSON_NODE_HOLDS_OBJECT(root))
        return gx_refuse_null(error, _("This is not a JSON object."));
    return json_node_dup_object(root);
}

JsonObject *gx_json_new_document(void)
{
    JsonObject *document = json_object_new();
    json_object_set_int_member(document, "format", GX_FORMAT);
    return document;
}

gboolean gx_json_refuse(GError **error, const char *member)
{
    return gx_refuse(error, _("“%s” is missing or has a wrong value."), member);
}

gboolean gx_json_check_format(JsonObject *document, GError **error)
{
    gint64 format = gx_json_int(document, "format", -1);
    if (format < 0 && document && json_object_has_member(document, "format"))
        return gx_json_refuse(error, "format");
    return format <= GX_FORMAT ||
           gx_refuse(error,
                     _("The file is in format %d, from a newer GPU Explorer; this one "
                       "reads format %d."),
                     (int)MIN(format, G_MAXINT), GX_FORMAT);
}

static JsonNode *member(JsonObject *object, const char *key)
{
    return object ? json_object_get_member(object, key) : NULL;
}

static gboolean holds(JsonNode *node, GType type)
{
    return node && json_node_get_value_type(node) == type;
}

static JsonNode *element(JsonObject *object, const char *key, guint index)
{
    if (index >= gx_json_length(object, key))
        return NULL;
    return json_array_get_element(json_object_get_array_member(object, key), index);
}

/* Other programs write whole numbers as 4096.0 too. */
static gint64 node_int(JsonNode *node, gint64 fallback)
{
    if (holds(node, G_TYPE_DOUBLE)) {
        double value = json_node_get_double(node);
        return value == floor(value) && fabs(value) < 9e18 ? (gint64)value : fallback;
    }
    return holds(node, G_TYPE_INT64) ? json_node_get_int(node) : fallback;
}

static JsonObject *node_object(JsonNode *node)
{
    return holds(node, JSON_TYPE_OBJECT) ? json_node_get_object(node) : NULL;
}

static const char *node_string(JsonNode *node, const char *fallback)
{
    if (!holds(node, G_TYPE_STRING) || !g_utf8_validate(json_node_get_string(node), -1, NULL))
        return fallback;
    return json_node_get_string(node);
}

const char *gx_json_string(JsonObject *object, const char *key, const char *fallback)
{
    return node_string(member(object, key), fallback);
}

double gx_json_number(JsonObject *object, const char *key)
{
    JsonNode *node = member(object, key);
    double value =
        holds(node, G_TYPE_DOUBLE) || holds(node, G_TYPE_INT64) ? json_node_get_double(node) : NAN;
    return isfinite(value) ? value : NAN;
}

gint64 gx_json_int(JsonObject *object, const char *key, gint64 fallback)
{
    return node_int(member(object, key), fallback);
}

gboolean gx_json_flag(JsonObject *object, const char *key)
{
    JsonNode *node = member(object, key);
    return holds(node, G_TYPE_BOOLEAN) && json_node_get_boolean(node);
}

GxShape gx_json_shape(JsonObject *object, const char *key)
{
    GxShape shape = {.rank = gx_json_length(object, key)};
    if (shape.rank > GX_MAX_RANK)
        return (GxShape){0};
    for (guint i = 0; i < shape.rank; i++) {
        gint64 extent = gx_json_int_at(object, key, i, 0);
        if (extent < 1)
            return (GxShape){0};
        shape.n[i] = extent;
    }
    return shape;
}

JsonObject *gx_json_object(JsonObject *object, const char *key)
{
    return node_object(member(object, key));
}

guint gx_json_length(JsonObject *object, const char *key)
{
    JsonNode *node = member(object, key);
    return holds(node, JSON_TYPE_ARRAY) ? json_array_get_length(json_node_get_array(node)) : 0;
}

JsonObject *gx_json_object_at(JsonObject *object, const char *key, guint index)
{
    return node_object(element(object, key, index));
}

const char *gx_json_string_at(JsonObject *object, const char *key, guint index)
{
    return node_string(element(object, key, index), NULL);
}

gint64 gx_json_int_at(JsonObject *object, const char *key, guint index, gint64 fallback)
{
    return node_int(element(object, key, index), fallback);
}

void gx_json_set_string(JsonObject *object, const char *key, const char *value)
{
    /* Compiler logs and file names need not be UTF-8, but JSON must be. */
    g_autofree char *valid = value ? g_utf8_make_valid(value, -1) : NULL;
    json_object_set_string_member(object, key, valid);
}

JsonNode *gx_json_new_number(double value)
{
    JsonNode *node = json_node_alloc();
    return isfinite(value) ? json_node_init_double(node, value) : json_node_init_null(node);
}

void gx_json_set_number(JsonObject *object, const char *key, double value)
{
    json_object_set_member(object, key, gx_json_new_number(value));
}

void gx_json_set_shape(JsonObject *object, const char *key, const GxShape *shape)
{
    if (shape->rank == 0) {
        json_object_set_null_member(object, key);
        return;
    }
    JsonArray *array = gx_json_add_array(object, key);
    for (guint i = 0; i < shape->rank; i++)
        json_array_add_int_element(array, (gint64)shape->n[i]);
}

void gx_json_set_names(JsonObject *object, const char *key, const char *const *names)
{
    JsonArray *array = gx_json_add_array(object, key);
    for (; *names; names++)
        json_array_add_string_element(array, *names);
}

JsonObject *gx_json_add_object(JsonObject *object, const char *key)
{
    JsonObject *child = json_object_new();
    json_object_set_object_member(object, key, child);
    return child;
}

JsonArray *gx_json_add_array(JsonObject *object, const char *key)
{
    JsonArray *child = json_array_new();
    json_object_set_array_member(object, key, child);
    return child;
}

JsonObject *gx_json_append_object(JsonArray *array)
{
    JsonObject *child = json_object_new();
    json_array_add_object_element(array, child);
    return child;
}

void gx_fields_write(const GxField *fields, gconstpointer record, JsonObject *object)
{
    for (const GxField *field = fields; field->name; field++) {
        gconstpointer value = (const char *)record + field->offset;
        switch (field->kind) {
        case GX_FIELD_STRING:
            gx_json_set_string(object, field->name, *(char *const *)value);
            break;
        case GX_FIELD_INT:
            json_object_set_int_member(object, field->name, *(const gint64 *)value);
            break;
        case GX_FIELD_NUMBER:
            gx_json_set_number(object, field->name, *(const double *)value);
            break;
        case GX_FIELD_FLAG:
            json_object_set_boolean_member(object, field->name, *(const gboolean *)value);
            break;
        case GX_FIELD_SHAPE:
            gx_json_set_shape(object, field->name, value);
            break;
        }
    }
}

void gx_fields_read(const GxField *fields, gpointer record, JsonObject *object)
{
    gx_fields_clear(fields, record);
    for (const GxField *field = fields; field->name; field++) {
        gpointer value = (char *)record + field->offset;
        switch (field->kind) {
        case GX_FIELD_STRING:
            *(char **)value = g_strdup(gx_json_string(object, field->name, NULL));
            break;
        case GX_FIELD_INT:
            *(gint64 *)value = gx_json_int(object, field->name, 0);
            break;
        case GX_FIELD_NUMBER:
            *(double *)value = gx_json_number(object, field->name);
            break;
        case GX_FIELD_FLAG:
            *(gboolean *)value = gx_json_flag(object, field->name);
            break;
        case GX_FIELD_SHAPE:
            *(GxShape *)value = gx_json_shape(object, field->name);
            break;
        }
    }
}

void gx_fields_clear(const GxField *fields, gpointer record)
{
    for (const GxField *field = fields; field->name; field++)
        if (field->kind == GX_FIELD_STRING)
            g_clear_pointer(&G_STRUCT_MEMBER(char *, record, field->offset), g_free);
}

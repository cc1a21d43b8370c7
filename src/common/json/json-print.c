/* Writes JSON as text. json-glib's own generator is not used, because version 1.6 writes 1e-08 as
 * "1e-08.0", which no parser accepts. */
#include "common/json/json.h"
#include "common/util/format.h"

#define COMPACT (-1)

static void append_node(GString *text, JsonNode *node, int depth);

static void append_string(GString *text, const char *string)
{
    g_string_append_c(text, '"');
    for (const char *c = string; *c; c++) {
        if (*c == '"' || *c == '\\' || *c == '\n')
            g_string_append_printf(text, "\\%c", *c == '\n' ? 'n' : *c);
        else if ((guchar)*c < ' ')
            g_string_append_printf(text, "\\u%04x", *c);
        else
            g_string_append_c(text, *c);
    }
    g_string_append_c(text, '"');
}

static void start_line(GString *text, int depth)
{
    if (depth != COMPACT)
        g_string_append_printf(text, "\n%*s", 2 * depth, "");
}

static void append_object(GString *text, JsonObject *object, int depth)
{
    int inner = depth == COMPACT ? COMPACT : depth + 1;
    g_autoptr(GList) keys = json_object_get_members(object);
    g_string_append_c(text, '{');
    for (GList *key = keys; key; key = key->next) {
        start_line(text, inner);
        append_string(text, key->data);
        g_string_append(text, ": ");
        append_node(text, json_object_get_member(object, key->data), inner);
        if (key->next)
            g_string_append_c(text, ',');
        else
            start_line(text, depth);
    }
    g_string_append_c(text, '}');
}

/* An array of plain values stays on one line. */
static void append_array(GString *text, JsonArray *array, int depth)
{
    guint count = json_array_get_length(array);
    if (count == 0 || !JSON_NODE_HOLDS_OBJECT(json_array_get_element(array, 0)))
        depth = COMPACT;
    int inner = depth == COMPACT ? COMPACT : depth + 1;
    g_string_append_c(text, '[');
    for (guint i = 0; i < count; i++) {
        if (i > 0)
            g_string_append(text, depth == COMPACT ? ", " : ",");
        start_line(text, inner);
        append_node(text, json_array_get_element(array, i), inner);
    }
    start_line(text, depth);
    g_string_append_c(text, ']');
}

static void append_node(GString *text, JsonNode *node, int depth)
{
    GType type = json_node_get_value_type(node);
    if (type == JSON_TYPE_OBJECT)
        append_object(text, json_node_get_object(node), depth);
    else if (type == JSON_TYPE_ARRAY)
        append_array(text, json_node_get_array(node), depth);
    else if (type == G_TYPE_STRING)
        append_string(text, json_node_get_string(node));
    else if (type == G_TYPE_DOUBLE)
        g_string_append(text, gx_format_real(json_node_get_double(node)).text);
    else if (type == G_TYPE_INT64)
        g_string_append_printf(text, "%" G_GINT64_FORMAT, json_node_get_int(node));
    else if (type == G_TYPE_BOOLEAN)
        g_string_append(text, json_node_get_boolean(node) ? "true" : "false");
    else
        g_string_append(text, "null");
}

char *gx_json_print(JsonObject *object, gboolean pretty)
{
    GString *text = g_string_new(NULL);
    append_object(text, object, pretty ? 0 : COMPACT);
    return g_string_free(text, FALSE);
}

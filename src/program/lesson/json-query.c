#include "program/lesson/json-query.h"

#include "common/expression/expression.h"
#include "common/expression/sweep-parser.h"
#include "common/util/error.h"

#include <glib/gi18n.h>
#include <math.h>

static JsonNode *step_into(JsonNode *node, const char *name)
{
    guint64 index = 0;
    if (node && JSON_NODE_HOLDS_OBJECT(node))
        return json_object_get_member(json_node_get_object(node), name);
    JsonArray *list = node && JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
    return list && g_ascii_string_to_unsigned(name, 10, 0, G_MAXINT, &index, NULL) &&
                   index < json_array_get_length(list)
               ? json_array_get_element(list, index)
               : NULL;
}

static const char *unit_of(const char *path)
{
    static const char *const rules[][2] = {
        {"(_|estimate\\.)ms($|\\.(?!samples))", "time"},
        {"estimate\\.terms\\.", "time"},
        {"gbytes_per_s$", "bandwidth"},
        {"gflops", "flops"},
        {"bytes", "bytes"},
        {"share$", "percent"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++)
        if (g_regex_match_simple(rules[i][0], path, 0, 0))
            return rules[i][1];
    return "number";
}

/* Each dot in `path` steps into an object or a list. An object of timings stands for its median. */
static gboolean read_member(JsonObject *object, const char *path, GxQueryResult *found)
{
    g_auto(GStrv) names = g_strsplit(path, ".", -1);
    JsonNode *node = names[0] ? json_object_get_member(object, names[0]) : NULL;
    for (guint i = 1; node && names[i]; i++)
        node = step_into(node, names[i]);
    if (node && JSON_NODE_HOLDS_OBJECT(node))
        node = step_into(node, "median");
    *found = (GxQueryResult){NAN, .unit = unit_of(path)};
    if (!node || JSON_NODE_HOLDS_NULL(node))
        return FALSE;

    g_autoptr(JsonObject) holder = json_object_new();
    json_object_set_member(holder, "it", json_node_copy(node));
    found->shape = gx_json_shape(holder, "it");
    if (found->shape.rank > 0)
        found->number = gx_shape_volume(&found->shape);
    else if (JSON_NODE_HOLDS_ARRAY(node))
        found->number = gx_json_length(holder, "it");
    else if (json_node_get_value_type(node) == G_TYPE_STRING)
        found->text = json_node_get_string(node);
    else
        found->number = json_node_get_double(node);
    return TRUE;
}

static gboolean equals_text(const GxQueryResult *found, const char *key, const char *value)
{
    if (found->text)
        return g_str_equal(found->text, value);
    double number = NAN;
    if (found->shape.rank == 0)
        return gx_expression_constant(value, &number, NULL) &&
               fabs(number - found->number) <= 1e-9 * fabs(number);
    g_autoptr(GArray) shapes = gx_parse_shapes(value, NULL);
    if (!shapes || shapes->len != 1)
        return FALSE;
    GxShape padded = gx_shape_pad((GxShape *)shapes->data);
    return g_str_equal(key, "size") ? gx_shape_is_like(&found->shape, (GxShape *)shapes->data)
                                    : gx_shape_equal(&found->shape, &padded);
}

static gboolean is_extreme(const char *word)
{
    return g_str_equal(word, "least") || g_str_equal(word, "most");
}

/* A word without "=" names a variant. */
static gboolean matches_filters(JsonObject *result, char **words)
{
    for (; *words; words++) {
        g_auto(GStrv) parts = g_strsplit(*words, "=", 2);
        const char *key = parts[1] ? parts[0] : "variant";
        JsonObject *parameters = gx_json_object(result, "parameters");
        GxQueryResult found;
        if (!is_extreme(*words) &&
            !((read_member(result, key, &found) || read_member(parameters, key, &found)) &&
              equals_text(&found, key, parts[1] ? parts[1] : parts[0])))
            return FALSE;
    }
    return TRUE;
}

/* Returns whether each KEY=VALUE names a member or a parameter of some result. A misspelt key would
 * otherwise give a count of 0 that looks true. */
static gboolean are_members(JsonObject *document, char **words)
{
    for (; *words; words++) {
        g_auto(GStrv) parts = g_strsplit_set(*words, "=.", 2);
        gboolean is_known = !strchr(*words, '=');
        for (guint i = 0; !is_known && i < gx_json_length(document, "results"); i++) {
            JsonObject *result = gx_json_object_at(document, "results", i);
            is_known = json_object_has_member(result, parts[0]) ||
                       json_object_has_member(gx_json_object(result, "parameters"), parts[0]);
        }
        if (!is_known)
            return FALSE;
    }
    return TRUE;
}

static gboolean is_about_time(const char *path)
{
    return g_regex_match_simple("^(\\w+_ms($|\\.)|speedup|gbytes_per_s$|gflops$)", path, 0, 0);
}

static gboolean is_estimated(JsonObject *result, const char *path)
{
    return g_str_has_prefix(path, "estimate.") ||
           (gx_json_flag(result, "is_estimated") &&
            (is_about_time(path) || g_str_has_prefix(path, "ceiling_")));
}

/* Returns whether the result lacks the member `path` because the computer was busy. */
static gboolean is_missing_because_busy(JsonObject *document, JsonObject *result, const char *path)
{
    gboolean is_timed = gx_json_object(result, "compute_ms") != NULL;
    if (is_timed && g_str_equal(path, "first_ms"))
        return TRUE;
    /* A speed-up also needs the time of the baseline. */
    if (is_timed && g_str_has_prefix(path, "speedup"))
        for (guint i = 0; i < gx_json_length(document, "results"); i++)
            if (gx_json_flag(gx_json_object_at(document, "results", i), "busy"))
                return TRUE;
    return gx_json_flag(result, "busy") && is_about_time(path);
}

gboolean gx_json_query(JsonObject *document, const char *words, GxQueryResult *found,
                       GError **error)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(words));
    g_auto(GStrv) parts = g_regex_split_simple("\\s+", trimmed, 0, 0);
    const char *path = parts[0] ? parts[0] : "";
    if (!parts[0] || !json_object_has_member(document, "results") ||
        g_regex_match_simple("^(device|cpu)\\.", path, 0, 0)) {
        gboolean is_found = read_member(document, path, found);
        found->is_estimated = g_regex_match_simple("^(beside\\.)?estimate\\.", path, 0, 0);
        return is_found || gx_refuse(error, _("Nothing here has the figure [%s]."), words);
    }

    gboolean wants_least = g_strv_contains((const char *const *)parts, "least"),
             wants_most = g_strv_contains((const char *const *)parts, "most"),
             counts = g_str_equal(path, "count") && are_members(document, parts + 1);
    guint count = 0;
    for (guint i = 0; i < gx_json_length(document, "results"); i++) {
        JsonObject *result = gx_json_object_at(document, "results", i);
        GxQueryResult each = {0};
        if (!matches_filters(result, parts + 1))
            continue;
        if (!counts && !read_member(result, path, &each)) {
            if (is_missing_because_busy(document, result, path))
                return gx_fail(error, GX_ERROR_UNAVAILABLE,
                               _("The computer was too busy to measure [%s]. Close other programs, "
                                 "and run the step again."),
                               words);
            continue;
        }
        each.is_estimated = is_estimated(result, path);
        if (count++ == 0 ||
            (wants_least ? each.number < found->number : each.number > found->number))
            *found = each;
    }
    if (counts)
        *found = (GxQueryResult){count, .unit = "number"};
    if (counts || count == 1 || (count > 1 && (wants_least || wants_most)))
        return TRUE;
    return gx_refuse(
        error,
        count == 0
            ? _("Nothing here has the figure [%s].")
            : _("Several results have the figure [%s]. Choose one, or add “least” or “most”."),
        words);
}

#include "core/job.h"

#include "core/error.h"
#include "core/file.h"
#include "core/names.h"

#include <glib/gi18n.h>

static const GxField fields[] = {
    GX_FIELD(GxJob, STRING, operation),
    GX_FIELD(GxJob, STRING, device),
    GX_FIELD(GxJob, STRING, variant),
    GX_FIELD(GxJob, STRING, size),
    GX_FIELD(GxJob, STRING, block),
    GX_FIELD(GxJob, STRING, grid),
    GX_FIELD(GxJob, STRING, type),
    GX_FIELD(GxJob, STRING, memory),
    GX_FIELD(GxJob, STRING, seed),
    GX_FIELD(GxJob, STRING, baseline),
    GX_FIELD(GxJob, STRING, budget),
    GX_FIELD(GxJob, STRING, timeout),
    GX_FIELD(GxJob, FLAG, warm_cache),
    GX_FIELD(GxJob, FLAG, force),
    {0},
};

static const struct {
    const char *name;
    gsize offset;
} tables[] = {
    {"set", offsetof(GxJob, parameters)},
    {"input", offsetof(GxJob, inputs)},
    {"source", offsetof(GxJob, sources)},
    {0},
};

#define TABLE(job, index) G_STRUCT_MEMBER(GHashTable *, job, tables[index].offset)

const char *const gx_input_variables[] = {"i", "n", NULL};

GxJob *gx_job_new(void)
{
    GxJob *job = g_atomic_rc_box_new0(GxJob);
    for (guint i = 0; tables[i].name; i++)
        TABLE(job, i) = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    job->arrays =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)gx_array_free);
    return job;
}

GxJob *gx_job_ref(GxJob *job)
{
    return g_atomic_rc_box_acquire(job);
}

static void clear_job(gpointer data)
{
    GxJob *job = data;
    gx_fields_clear(fields, job);
    for (guint i = 0; tables[i].name; i++)
        g_hash_table_unref(TABLE(job, i));
    g_hash_table_unref(job->arrays);
}

void gx_job_unref(GxJob *job)
{
    g_atomic_rc_box_release_full(job, clear_job);
}

/* The table that a field such as "set.f" is in, and its key there; NULL for a plain member. */
static GHashTable *table_of(const GxJob *job, const char *field, const char **key)
{
    const char *dot = strchr(field, '.');
    if (!dot)
        return NULL;
    g_autofree char *name = g_strndup(field, dot - field);
    int index = gx_names_row(tables, name);
    g_assert(index >= 0);
    *key = dot + 1;
    return TABLE(job, index);
}

static char **member_of(const GxJob *job, const char *field)
{
    int index = gx_names_row(fields, field);
    g_assert(index >= 0 && fields[index].kind == GX_FIELD_STRING);
    return &G_STRUCT_MEMBER(char *, job, fields[index].offset);
}

const char *gx_job_get(const GxJob *job, const char *field)
{
    const char *key = NULL;
    GHashTable *table = table_of(job, field, &key);
    return table ? g_hash_table_lookup(table, key) : *member_of(job, field);
}

void gx_job_set(GxJob *job, const char *field, const char *text)
{
    const char *key = NULL;
    GHashTable *table = table_of(job, field, &key);
    if (!table) {
        char **member = member_of(job, field), *copy = g_strdup(text);
        g_free(*member);
        *member = copy;
    } else if (text) {
        g_hash_table_replace(table, g_strdup(key), g_strdup(text));
    } else {
        g_hash_table_remove(table, key);
    }
}

const char **gx_job_keys(GHashTable *table)
{
    const char **keys = (const char **)g_hash_table_get_keys_as_array(table, NULL);
    gx_names_sort(keys);
    return keys;
}

const char *gx_input_column(const char *source)
{
    for (const char *colon = strchr(source, ':'); colon; colon = strchr(colon + 1, ':'))
        for (const char *const *kind = (const char *[]){".csv", ".tsv", ".txt", NULL}; *kind;
             kind++)
            if (colon - source > 4 && g_ascii_strncasecmp(colon - 4, *kind, 4) == 0)
                return colon + 1;
    return NULL;
}

gboolean gx_input_is_file(const char *source)
{
    /* No expression ends in a point and two letters. */
    return gx_input_column(source) ||
           g_regex_match_simple("\\.[A-Za-z]{2}[A-Za-z0-9]*$", source, G_REGEX_RAW, 0);
}

const char *gx_input_expression(const char *source)
{
    static const char *const keywords[][2] = {
        {"random", NULL}, {"zeros", "0"}, {"ones", "1"}, {"iota", "i"}};
    for (gsize i = 0; source && i < G_N_ELEMENTS(keywords); i++)
        if (g_str_equal(source, keywords[i][0]))
            return keywords[i][1];
    return source;
}

void gx_job_take_demo(GxJob *job, const GxDemo *demo)
{
    g_auto(GStrv) pairs = g_strsplit(demo->fields, " ", -1);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        if (!gx_job_get(job, parts[0]) || g_str_equal(parts[0], "operation"))
            gx_job_set(job, parts[0], parts[1]);
    }
}

JsonObject *gx_job_to_json(const GxJob *job, GPtrArray *blobs)
{
    JsonObject *object = json_object_new();
    gx_fields_write(fields, job, object);
    for (guint i = 0; tables[i].name; i++) {
        JsonObject *table = gx_json_add_object(object, tables[i].name);
        g_autofree const char **keys = gx_job_keys(TABLE(job, i));
        for (const char **key = keys; *key; key++)
            gx_json_set_string(table, *key, g_hash_table_lookup(TABLE(job, i), *key));
    }
    if (!blobs)
        return object;

    JsonArray *arrays = gx_json_add_array(object, "arrays");
    g_autofree const char **names = gx_job_keys(job->arrays);
    for (const char **name = names; *name; name++) {
        const GxArray *array = g_hash_table_lookup(job->arrays, *name);
        JsonObject *entry = json_object_new();
        gx_json_set_string(entry, "name", *name);
        gx_array_write(array, entry);
        json_object_set_int_member(entry, "serves_as", array->serves_as);
        json_array_add_object_element(arrays, entry);
        g_ptr_array_add(blobs, g_bytes_ref(array->data));
    }
    return object;
}

static gboolean read_table(GHashTable *table, JsonObject *object, GError **error)
{
    g_autoptr(GList) keys = object ? json_object_get_members(object) : NULL;
    for (GList *key = keys; key; key = key->next) {
        const char *text = gx_json_string(object, key->data, NULL);
        if (!text)
            return gx_refuse(error, _("The job’s “%s” must be a string."), (char *)key->data);
        g_hash_table_replace(table, g_strdup(key->data), g_strdup(text));
    }
    return TRUE;
}

GxJob *gx_job_from_json(JsonObject *object, GPtrArray *blobs, GError **error)
{
    g_autoptr(GxJob) job = gx_job_new();
    gx_fields_read(fields, job, object);
    if (!job->operation)
        return gx_refuse_null(error, _("The job names no operation."));

    /* Reading "size": 64 as absent would silently run the default size. */
    for (const GxField *field = fields; field->name; field++) {
        JsonNode *node = json_object_get_member(object, field->name);
        if (field->kind == GX_FIELD_STRING && node && !json_node_is_null(node) &&
            !gx_json_string(object, field->name, NULL))
            return gx_refuse_null(error, _("The job’s “%s” must be a string."), field->name);
    }
    for (guint i = 0; tables[i].name; i++)
        if (!read_table(TABLE(job, i), gx_json_object(object, tables[i].name), error))
            return NULL;

    for (guint i = 0; blobs && i < gx_json_length(object, "arrays"); i++) {
        JsonObject *entry = gx_json_object_at(object, "arrays", i);
        GxArray *array = gx_array_read(entry, i < blobs->len ? blobs->pdata[i] : NULL, error);
        if (!array)
            return NULL;
        array->serves_as = (guint)gx_json_int(entry, "serves_as", 0);
        g_hash_table_replace(job->arrays, g_strdup(gx_json_string(entry, "name", "")), array);
    }
    return g_steal_pointer(&job);
}

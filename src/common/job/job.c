#include "common/job/job.h"

#include "common/util/error.h"
#include "common/util/strv.h"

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
    GX_FIELD(GxJob, FLAG, traps),
    GX_FIELD(GxJob, FLAG, force),
    GX_FIELD(GxJob, STRING, file),
    GX_FIELD(GxJob, STRING, kernel),
    GX_FIELD(GxJob, STRING, like),
    GX_FIELD(GxJob, STRING, shared),
    GX_FIELD(GxJob, STRING, show),
    GX_FIELD(GxJob, FLAG, compare),
    GX_FIELD(GxJob, FLAG, no_inspect),
    GX_FIELD(GxJob, FLAG, no_estimate),
    GX_FIELD(GxJob, FLAG, estimate_only),
    {0},
};

static const struct {
    const char *name;
    gsize offset;
} tables[] = {
    {"set", offsetof(GxJob, parameters)},
    {"input", offsetof(GxJob, inputs)},
    {"source", offsetof(GxJob, sources)},
    {"code", offsetof(GxJob, code)},
    {"arg", offsetof(GxJob, args)},
    {"define", offsetof(GxJob, defines)},
    {"shape", offsetof(GxJob, shapes)},
    {"refused", offsetof(GxJob, refused)},
    {"include", offsetof(GxJob, include_folders)},
    {"path", offsetof(GxJob, paths)},
    {"omitted", offsetof(GxJob, omitted)},
    {"origin", offsetof(GxJob, origins)},
    {0},
};

#define TABLE(job, index) G_STRUCT_MEMBER(GHashTable *, job, tables[index].offset)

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
    gx_job_set_signature(job, NULL);
}

void gx_job_unref(GxJob *job)
{
    g_atomic_rc_box_release_full(job, clear_job);
}

/* Returns the table that holds a field such as "set.f", and sets `key` to its key there. Returns
 * NULL for a field that is a plain member. */
static GHashTable *table_of(const GxJob *job, const char *field, const char **key)
{
    const char *dot = strchr(field, '.');
    if (!dot)
        return NULL;
    g_autofree char *name = g_strndup(field, dot - field);
    int index = gx_find_row(tables, name);
    g_assert(index >= 0);
    *key = dot + 1;
    return TABLE(job, index);
}

static char **member_of(const GxJob *job, const char *field)
{
    int index = gx_find_row(fields, field);
    g_assert(index >= 0 && fields[index].kind == GX_FIELD_STRING);
    return &G_STRUCT_MEMBER(char *, job, fields[index].offset);
}

const char *gx_job_get(const GxJob *job, const char *field)
{
    const char *key = NULL;
    GHashTable *table = table_of(job, field, &key);
    return table ? g_hash_table_lookup(table, key) : *member_of(job, field);
}

const char *gx_job_get_role(const GxJob *job, const GxOperation *operation, GxParameterRole role)
{
    int index = gx_operation_role(operation, role);
    return index < 0 ? NULL
                     : g_hash_table_lookup(job->parameters, operation->parameters[index].name);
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
    gx_strv_sort(keys);
    return keys;
}

void gx_job_copy_table(GHashTable *to, GHashTable *from)
{
    g_autofree const char **keys = gx_job_keys(from);
    for (const char **key = keys; *key; key++)
        g_hash_table_replace(to, g_strdup(*key), g_strdup(g_hash_table_lookup(from, *key)));
}

gboolean gx_job_tables_are_equal(GHashTable *a, GHashTable *b)
{
    g_autofree const char **keys = gx_job_keys(a);
    for (const char **key = keys; *key; key++)
        if (g_strcmp0(g_hash_table_lookup(a, *key), g_hash_table_lookup(b, *key)) != 0)
            return FALSE;
    return g_hash_table_size(a) == g_hash_table_size(b);
}

void gx_job_add_defines(GxJob *job, const char *const *defines)
{
    for (; defines && *defines; defines++) {
        g_auto(GStrv) parts = g_strsplit(*defines, "=", 2);
        if (parts[0])
            g_hash_table_replace(job->defines, g_strdup(parts[0]),
                                 g_strdup(parts[1] ? parts[1] : "1"));
    }
}

void gx_job_add_include_folder(GxJob *job, const char *folder)
{
    g_hash_table_insert(job->include_folders,
                        g_strdup_printf("%02u", g_hash_table_size(job->include_folders) + 1),
                        g_strdup(folder));
}

void gx_job_set_array(GxJob *job, const char *name, GxArray *array)
{
    g_hash_table_replace(job->arrays, g_strdup(name), array);
    if (job->file)
        g_hash_table_replace(job->shapes, g_strdup(name),
                             g_strdup(gx_format_typed_shape(&array->shape).text));
}

void gx_job_set_signature(GxJob *job, GxSignature *signature)
{
    g_clear_pointer(&job->signature, gx_signature_unref);
    job->signature = signature;
}

GxJob *gx_job_copy(const GxJob *job)
{
    g_autoptr(GPtrArray) blobs = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(JsonObject) object = gx_job_to_json(job, blobs);
    return gx_job_from_json(object, blobs, NULL);
}

void gx_job_apply_demo(GxJob *job, const GxDemo *demo)
{
    g_auto(GStrv) pairs = NULL;
    g_shell_parse_argv(demo->fields, NULL, &pairs, NULL);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        if (g_str_equal(parts[0], "traps"))
            job->traps = TRUE;
        else if (!gx_job_get(job, parts[0]) || g_str_equal(parts[0], "operation"))
            gx_job_set(job, parts[0], parts[1]);
    }
}

void gx_job_apply_defaults(GxJob *job, const GxJob *other)
{
    for (const GxField *field = fields; field->name; field++) {
        if (field->kind == GX_FIELD_FLAG)
            G_STRUCT_MEMBER(gboolean, job, field->offset) |=
                G_STRUCT_MEMBER(gboolean, other, field->offset);
        else if (!gx_job_get(job, field->name) && !g_str_equal(field->name, "device"))
            gx_job_set(job, field->name, gx_job_get(other, field->name));
    }
    for (guint i = 0; tables[i].name; i++) {
        g_autofree const char **keys = gx_job_keys(TABLE(other, i));
        for (const char **key = keys; *key; key++)
            if (!g_hash_table_contains(TABLE(job, i), *key))
                g_hash_table_insert(TABLE(job, i), g_strdup(*key),
                                    g_strdup(g_hash_table_lookup(TABLE(other, i), *key)));
    }
}

void gx_job_write_table(GHashTable *table, JsonObject *object)
{
    g_autofree const char **keys = gx_job_keys(table);
    for (const char **key = keys; *key; key++)
        gx_json_set_string(object, *key, g_hash_table_lookup(table, *key));
}

char *gx_job_to_string(const GxJob *job)
{
    g_autoptr(JsonObject) object = gx_job_to_json(job, NULL);
    return gx_json_print(object, FALSE);
}

JsonObject *gx_job_to_json(const GxJob *job, GPtrArray *blobs)
{
    JsonObject *object = json_object_new();
    gx_fields_write(fields, job, object);
    for (guint i = 0; tables[i].name; i++)
        gx_job_write_table(TABLE(job, i), gx_json_add_object(object, tables[i].name));
    if (job->signature)
        json_object_set_object_member(object, "signature", gx_signature_to_json(job->signature));
    if (!blobs)
        return object;

    JsonArray *arrays = gx_json_add_array(object, "arrays");
    g_autofree const char **names = gx_job_keys(job->arrays);
    for (const char **name = names; *name; name++) {
        const GxArray *array = g_hash_table_lookup(job->arrays, *name);
        JsonObject *entry = gx_json_append_object(arrays);
        gx_json_set_string(entry, "name", *name);
        gx_array_write(array, entry);
        json_object_set_int_member(entry, "serves_as", array->serves_as);
        json_object_set_int_member(entry, "changed_by", array->changed_by);
        g_ptr_array_add(blobs, g_bytes_ref(array->data));
    }
    return object;
}

gboolean gx_job_read_table(GHashTable *table, JsonObject *object, GError **error)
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

    /* A number such as "size": 64 is refused. Treating it as absent would silently run the default
     * size. */
    for (const GxField *field = fields; field->name; field++) {
        JsonNode *node = json_object_get_member(object, field->name);
        if (field->kind == GX_FIELD_STRING && node && !json_node_is_null(node) &&
            !gx_json_string(object, field->name, NULL))
            return gx_refuse_null(error, _("The job’s “%s” must be a string."), field->name);
    }
    for (guint i = 0; tables[i].name; i++)
        if (!gx_job_read_table(TABLE(job, i), gx_json_object(object, tables[i].name), error))
            return NULL;
    JsonObject *signature = gx_json_object(object, "signature");
    job->signature = signature ? gx_signature_from_json(signature, error) : NULL;
    if (signature && !job->signature)
        return NULL;

    for (guint i = 0; blobs && i < gx_json_length(object, "arrays"); i++) {
        JsonObject *entry = gx_json_object_at(object, "arrays", i);
        GxArray *array = gx_array_read(entry, i < blobs->len ? blobs->pdata[i] : NULL, error);
        if (!array)
            return NULL;
        array->serves_as = (guint)gx_json_int(entry, "serves_as", 0);
        array->changed_by = (guint)gx_json_int(entry, "changed_by", 0);
        gx_job_set_array(job, gx_json_string(entry, "name", ""), array);
    }
    return g_steal_pointer(&job);
}

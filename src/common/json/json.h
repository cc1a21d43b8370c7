/* Reads and writes JSON through json-glib. A member of the wrong type reads as absent, and a number
 * that is not finite is written as null. Every getter accepts a NULL object, and the strings and
 * objects that it returns belong to that object. */
#pragma once

#include "common/util/shape.h"

#include <json-glib/json-glib.h>

/* The "format" member of every document. */
#define GX_FORMAT 1

/* Returns NULL, with an error, unless the text is one JSON object. The caller unrefs the result. */
JsonObject *gx_json_parse(const char *text, gsize length, GError **error);

/* Returns one line, or with `pretty` indented lines. The caller frees the result. */
char *gx_json_print(JsonObject *object, gboolean pretty);

/* Returns an object with only the "format" member. The caller unrefs it. */
JsonObject *gx_json_new_document(void);

/* As gx_refuse() and gx_refuse_null(), for a member that is missing or has a wrong value. */
gboolean gx_json_refuse(GError **error, const char *member);
#define gx_json_refuse_null(error, member) (gx_json_refuse(error, member), NULL)

/* Refuses a document whose "format" is invalid, or newer than GX_FORMAT. */
gboolean gx_json_check_format(JsonObject *document, GError **error);

const char *gx_json_string(JsonObject *object, const char *key, const char *fallback);
double gx_json_number(JsonObject *object, const char *key); /* NAN when absent */
gint64 gx_json_int(JsonObject *object, const char *key, gint64 fallback);
gboolean gx_json_flag(JsonObject *object, const char *key);
GxShape gx_json_shape(JsonObject *object, const char *key); /* rank 0 when absent */
JsonObject *gx_json_object(JsonObject *object, const char *key);

/* Return the length of an array member (0 when absent), and its elements. */
guint gx_json_length(JsonObject *object, const char *key);
JsonObject *gx_json_object_at(JsonObject *object, const char *key, guint index);
const char *gx_json_string_at(JsonObject *object, const char *key, guint index);
gint64 gx_json_int_at(JsonObject *object, const char *key, guint index, gint64 fallback);

/* Returns a new node, which is null if the value is not finite. */
JsonNode *gx_json_new_number(double value);

/* A NULL string and a shape of rank 0 are written as null. */
void gx_json_set_string(JsonObject *object, const char *key, const char *value);
void gx_json_set_number(JsonObject *object, const char *key, double value);
void gx_json_set_shape(JsonObject *object, const char *key, const GxShape *shape);
void gx_json_set_names(JsonObject *object, const char *key, const char *const *names);

/* These add an empty member and return it. It belongs to `object`. */
JsonObject *gx_json_add_object(JsonObject *object, const char *key);
JsonArray *gx_json_add_array(JsonObject *object, const char *key);

/* Appends an empty object and returns it. It belongs to `array`. */
JsonObject *gx_json_append_object(JsonArray *array);

/* A flat struct is read and written through a table of GX_FIELD() rows that ends with {0}. Each
 * member has the same name in JSON as in C. */
typedef enum {
    GX_FIELD_STRING, /* char *, owned */
    GX_FIELD_INT,    /* gint64 */
    GX_FIELD_NUMBER, /* double */
    GX_FIELD_FLAG,   /* gboolean */
    GX_FIELD_SHAPE,  /* GxShape */
} GxFieldKind;

typedef struct {
    const char *name;
    GxFieldKind kind;
    gsize offset;
} GxField;

#define GX_FIELD(type, kind, member)                                                               \
    {                                                                                              \
#member, GX_FIELD_##kind, offsetof(type, member)                                           \
    }

void gx_fields_write(const GxField *fields, gconstpointer record, JsonObject *object);

/* Frees the record's old strings. An absent member reads as NULL, 0, NAN, FALSE or rank 0. */
void gx_fields_read(const GxField *fields, gpointer record, JsonObject *object);
void gx_fields_clear(const GxField *fields, gpointer record);

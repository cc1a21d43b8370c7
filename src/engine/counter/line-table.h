/* A table with one record for each cache line, or other place in memory, that has been used. A
 * record starts with the place's number, as a gint64. */
#pragma once

#include <glib.h>

typedef struct {
    GArray *records;
    GHashTable *places; /* a line → its record's index, plus 1 */
    gsize record_bytes;
    guint count;
} GxLineTable;

static inline GxLineTable gx_line_table_new(gsize record_bytes)
{
    return (GxLineTable){.records = g_array_new(FALSE, TRUE, (guint)record_bytes),
                         .places = g_hash_table_new(NULL, NULL),
                         .record_bytes = record_bytes};
}

static inline void gx_line_table_clear(GxLineTable *table)
{
    g_array_unref(table->records);
    g_hash_table_unref(table->places);
}

static inline void gx_line_table_empty(GxLineTable *table)
{
    g_array_set_size(table->records, table->count = 0);
    g_hash_table_remove_all(table->places);
}

static inline void *gx_line_table_at(const GxLineTable *table, guint index)
{
    return table->records->data + index * table->record_bytes;
}

/* GLib hashes only a pointer's low half, and a line's array is in the high one. */
static inline gpointer gx_line_table_key(gint64 line)
{
    return GSIZE_TO_POINTER(line ^ (guint32)((line >> 32) * 0x9e3779b9U));
}

/* Returns NULL if the line has no record. */
static inline void *gx_line_table_find(const GxLineTable *table, gint64 line)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(table->places, gx_line_table_key(line)));
    return place > 0 ? gx_line_table_at(table, place - 1) : NULL;
}

/* Returns the line's record, which is added and set to zeros if need be. It is valid until the next
 * is added. */
static inline void *gx_line_table_add(GxLineTable *table, gint64 line)
{
    gint64 *record = gx_line_table_find(table, line);
    if (record)
        return record;
    g_array_set_size(table->records, ++table->count);
    g_hash_table_insert(table->places, gx_line_table_key(line), GUINT_TO_POINTER(table->count));
    record = gx_line_table_at(table, table->count - 1);
    *record = line;
    return record;
}

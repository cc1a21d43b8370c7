#include "engine/tracer/memory/undo-log.h"

#include "common/util/for-each.h"

#include <string.h>

#define MAX_ENTRIES (1 << 20)
#define ENTRY_BYTES 16

typedef struct {
    guint8 *address;
    guint8 bytes;
    guint8 other[ENTRY_BYTES]; /* the value before the store; once undone, the value after it */
} Entry;

void gx_undo_log_init(GxUndoLog *undo_log)
{
    *undo_log = (GxUndoLog){.entries = g_array_new(FALSE, FALSE, sizeof(Entry))};
}

void gx_undo_log_clear(GxUndoLog *undo_log)
{
    g_clear_pointer(&undo_log->entries, g_array_unref);
}

void gx_undo_log_restart(GxUndoLog *undo_log)
{
    g_array_set_size(undo_log->entries, 0);
    undo_log->is_incomplete = FALSE;
}

void gx_undo_log_add(GxUndoLog *undo_log, guintptr address, gsize bytes)
{
    undo_log->is_incomplete |= undo_log->entries->len + bytes / ENTRY_BYTES >= MAX_ENTRIES;
    for (gsize done = 0; done < bytes && !undo_log->is_incomplete; done += ENTRY_BYTES) {
        Entry entry = {.address = (guint8 *)address + done,
                       .bytes = MIN(bytes - done, ENTRY_BYTES)};
        memcpy(entry.other, entry.address, entry.bytes);
        g_array_append_val(undo_log->entries, entry);
    }
}

static guint64 hash_byte(const guint8 *address, guint8 value)
{
    guint64 bits = ((guintptr)address << 8 | value) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 32) * 0xbf58476d1ce4e5b9U;
    return bits ^ bits >> 29;
}

/* Exchanges the entry's value with the one in memory, and returns the difference of their hashes.
 * When those are summed, every value of a byte but the first and the last cancels out. */
static guint64 swap(Entry *entry)
{
    guint64 difference = 0;
    for (guint i = 0; i < entry->bytes; i++) {
        guint8 *byte = entry->address + i, current = *byte;
        difference += hash_byte(byte, current) - hash_byte(byte, entry->other[i]);
        *byte = entry->other[i];
        entry->other[i] = current;
    }
    return difference;
}

guint64 gx_undo_log_undo(GxUndoLog *undo_log)
{
    guint64 hash = 0;
    for (guint i = undo_log->entries->len; i-- > 0;)
        hash += swap(&g_array_index(undo_log->entries, Entry, i));
    return hash;
}

void gx_undo_log_redo(GxUndoLog *undo_log)
{
    GX_FOR_ALL (Entry, entry, undo_log->entries)
        swap(entry);
}

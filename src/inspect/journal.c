#include "inspect/journal.h"

#include <string.h>

#define MAX_ENTRIES (1 << 20)
#define ENTRY_BYTES 16

typedef struct {
    guint8 *address;
    guint8 bytes;
    guint8 other[ENTRY_BYTES]; /* the value before the store; once undone, the value after it */
} Entry;

void gx_journal_init(GxJournal *journal)
{
    *journal = (GxJournal){.entries = g_array_new(FALSE, FALSE, sizeof(Entry))};
}

void gx_journal_clear(GxJournal *journal)
{
    g_clear_pointer(&journal->entries, g_array_unref);
}

void gx_journal_restart(GxJournal *journal)
{
    g_array_set_size(journal->entries, 0);
    journal->is_incomplete = FALSE;
}

void gx_journal_add(GxJournal *journal, guintptr address, gsize bytes)
{
    journal->is_incomplete |= journal->entries->len + bytes / ENTRY_BYTES >= MAX_ENTRIES;
    for (gsize done = 0; done < bytes && !journal->is_incomplete; done += ENTRY_BYTES) {
        Entry entry = {.address = (guint8 *)address + done,
                       .bytes = MIN(bytes - done, ENTRY_BYTES)};
        memcpy(entry.other, entry.address, entry.bytes);
        g_array_append_val(journal->entries, entry);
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
        guint8 *byte = entry->address + i, held = *byte;
        difference += hash_byte(byte, held) - hash_byte(byte, entry->other[i]);
        *byte = entry->other[i];
        entry->other[i] = held;
    }
    return difference;
}

guint64 gx_journal_undo(GxJournal *journal)
{
    guint64 hash = 0;
    for (guint i = journal->entries->len; i-- > 0;)
        hash += swap(&g_array_index(journal->entries, Entry, i));
    return hash;
}

void gx_journal_redo(GxJournal *journal)
{
    for (guint i = 0; i < journal->entries->len; i++)
        swap(&g_array_index(journal->entries, Entry, i));
}

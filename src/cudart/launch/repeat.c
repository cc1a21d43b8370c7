#include "cudart/launch/repeat.h"

#include "common/util/for-each.h"
#include "cudart/launch/memory-state.h"
#include "cudart/memory/device-access.h"

#include <string.h>

#define MIN_MICROSECONDS 2000
/* Memory is compared about five times as fast as this. */
#define BYTES_PER_MICROSECOND 2000
#define MAX_RECORDS 256
/* A launch whose memory differs this often in a row is left alone for as many times as it has run
 * by then. */
#define MAX_MISSES 2

/* What is known of the launches with one kernel, configuration and set of arguments. */
typedef struct {
    gint64 microseconds; /* of the last that ran */
    guint n_launches, next_try, n_misses;
    GArray *before, *after; /* the states around the last that ran; or NULL */
    guint64 may_move;       /* a bit for each piece whose address does not show in the result */
} Record;

struct GxRepeat {
    const GxCudaKernel *kernel;
    GBytes *key;
    Record *record;         /* NULL unless such a launch has been slow */
    GPtrArray *allocations; /* that the arguments point to */
    GArray *state;          /* before the launch; NULL if it was not taken */
    gboolean is_copied;
};

static GHashTable *records; /* by key */
static gboolean has_outside_state;

void gx_cuda_register_outside_state(void)
{
    has_outside_state = TRUE;
}

static void forget_result(Record *record)
{
    g_clear_pointer(&record->before, g_array_unref);
    g_clear_pointer(&record->after, g_array_unref);
    record->may_move = 0;
}

static void free_record(gpointer record)
{
    forget_result(record);
    g_free(record);
}

/* A word that points into an allocation is written as its offset there, and the allocation's place
 * in `allocations`. Any other has the place 0. */
static void append_word(GByteArray *key, const char *value, GPtrArray *allocations)
{
    char *pointer;
    memcpy((void *)&pointer, value, sizeof pointer);
    GxAllocation *allocation = gx_allocation_at(pointer);
    guintptr words[] = {(guintptr)pointer, 0};
    if (allocation && !gx_allocation_is_variable(allocation)) {
        guint index = allocations->len;
        if (!g_ptr_array_find(allocations, allocation, &index))
            g_ptr_array_add(allocations, allocation);
        words[0] = pointer - allocation->start;
        words[1] = (guintptr)allocation->device << 32 | (index + 1);
    }
    g_byte_array_append(key, (const guint8 *)words, sizeof words);
}

static GBytes *make_key(const GxKernelMemory *launch, const GxCudaConfiguration *configuration,
                        gboolean is_cooperative, GPtrArray *allocations)
{
    const GxCudaKernel *kernel = launch->kernel;
    const guintptr head[] = {(guintptr)kernel, launch->device, is_cooperative,
                             configuration->shared_bytes};
    GByteArray *key = g_byte_array_append(g_byte_array_new(), (const guint8 *)head, sizeof head);
    g_byte_array_append(key, (const guint8 *)configuration->grid, sizeof configuration->grid);
    g_byte_array_append(key, (const guint8 *)configuration->block, sizeof configuration->block);
    for (unsigned i = 0; i < kernel->n_parameters; i++) {
        const char *value = launch->arguments[i], *end = value + kernel->parameters[i].size;
        for (; value + sizeof(void *) <= end; value += sizeof(void *))
            append_word(key, value, allocations);
        g_byte_array_append(key, (const guint8 *)value, end - value);
    }
    return g_byte_array_free_to_bytes(key);
}

static Record *add_record(GBytes *key)
{
    if (!records)
        records = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                        free_record);
    if (g_hash_table_size(records) == MAX_RECORDS)
        g_hash_table_remove_all(records);
    Record *record = g_new0(Record, 1);
    g_hash_table_insert(records, g_bytes_ref(key), record);
    return record;
}

GxRepeat *gx_repeat_begin(const GxKernelMemory *launch, const GxCudaConfiguration *configuration,
                          gboolean is_cooperative)
{
    if (has_outside_state || gx_device_access_is_open())
        return NULL;
    GxRepeat *repeat = g_new0(GxRepeat, 1);
    const GxCudaKernel *kernel = repeat->kernel = launch->kernel;
    repeat->allocations = g_ptr_array_new();
    repeat->key = make_key(launch, configuration, is_cooperative, repeat->allocations);
    Record *record = repeat->record = records ? g_hash_table_lookup(records, repeat->key) : NULL;
    if (record && ++record->n_launches >= record->next_try &&
        gx_memory_state_bytes(kernel->run) / BYTES_PER_MICROSECOND <= (gsize)record->microseconds)
        repeat->state = gx_memory_state_take(kernel->run, repeat->allocations);
    return repeat;
}

static const GxMemoryPiece *piece_at(const GArray *state, guint index)
{
    return &g_array_index(state, GxMemoryPiece, index);
}

/* Returns whether two states have the same contents. Only the first `n_movable` pieces may be at
 * other addresses, and `moved` gets a bit for each that is. */
static gboolean have_same_contents(const GArray *a, const GArray *b, guint n_movable,
                                   guint64 *moved)
{
    *moved = 0;
    if (!a || !b || a->len != b->len)
        return FALSE;
    for (guint i = 0; i < a->len; i++) {
        const GxMemoryPiece *one = piece_at(a, i), *other = piece_at(b, i);
        if (one->contents != other->contents || one->is_device_memory != other->is_device_memory ||
            (one->start != other->start && i >= n_movable))
            return FALSE;
        *moved |= one->start != other->start ? (guint64)1 << i : 0;
    }
    return TRUE;
}

gboolean gx_repeat_copy_result(GxRepeat *repeat)
{
    const Record *record = repeat ? repeat->record : NULL;
    guint64 moved = 0;
    if (!record ||
        !have_same_contents(record->before, repeat->state, repeat->allocations->len, &moved) ||
        moved & ~record->may_move)
        return FALSE;
    for (guint i = 0; i < repeat->state->len; i++) {
        const GxMemoryPiece *piece = piece_at(repeat->state, i);
        GBytes *result = piece_at(record->after, i)->contents;
        if (result == piece->contents)
            continue;
        gx_device_access_open(piece->start, GX_ACCESS_WRITE);
        memcpy(piece->start, g_bytes_get_data(result, NULL), g_bytes_get_size(result));
    }
    return repeat->is_copied = TRUE;
}

/* A change to memory that the host can use may have been made by another host thread. */
static gboolean changes_only_device_memory(const GArray *before, const GArray *after)
{
    if (!after || before->len != after->len)
        return FALSE;
    for (guint i = 0; i < before->len; i++)
        if (!piece_at(before, i)->is_device_memory &&
            piece_at(before, i)->contents != piece_at(after, i)->contents)
            return FALSE;
    return TRUE;
}

/* Keeps the result of a launch that has run, if it can be used again. */
static void keep_result(GxRepeat *repeat, gboolean is_clean)
{
    Record *record = repeat->record;
    g_autoptr(GArray) after =
        is_clean ? gx_memory_state_take(repeat->kernel->run, repeat->allocations) : NULL;
    guint64 moved = 0;
    guint n_movable = repeat->allocations->len;
    gboolean agrees = have_same_contents(record->before, repeat->state, n_movable, &moved) &&
                      have_same_contents(record->after, after, n_movable, &moved);
    forget_result(record);
    if (!agrees && ++record->n_misses > MAX_MISSES) {
        record->next_try = 2 * record->n_launches;
        record->n_misses = 0;
    } else if (changes_only_device_memory(repeat->state, after)) {
        record->before = g_steal_pointer(&repeat->state);
        record->after = g_steal_pointer(&after);
        record->may_move = agrees ? moved : 0;
    }
}

void gx_repeat_end(GxRepeat *repeat, gint64 microseconds, gboolean is_clean)
{
    if (!repeat)
        return;
    if (!repeat->record && is_clean && microseconds >= MIN_MICROSECONDS)
        repeat->record = add_record(repeat->key);
    if (repeat->record && repeat->is_copied) {
        repeat->record->n_misses = 0;
    } else if (repeat->record) {
        repeat->record->microseconds = microseconds;
        if (repeat->state)
            keep_result(repeat, is_clean);
    }
    g_clear_pointer(&repeat->state, g_array_unref);
    g_ptr_array_unref(repeat->allocations);
    g_bytes_unref(repeat->key);
    g_free(repeat);
}

#include "engine/tracer/finding-log.h"

#include "engine/host/guarded-pages.h"

#include <glib/gi18n.h>

#define MAX_FINDINGS 48

/* What is known of the effect of reading uninitialised memory. A later member overrules an earlier
 * one. */
typedef enum {
    EFFECT_UNKNOWN,
    EFFECT_NONE,
    EFFECT_OF_STORE, /* it is an exchange, whose result is not known to be used */
    EFFECT_ON_RESULTS,
} Effect;

/* Two faults with equal keys are repeats of one finding. */
typedef struct {
    gint64 kind;
    gint64 line, other_line; /* the lesser first */
    gint64 array;            /* a region's index, NO_ARRAY, or NO_ARRAY - 1 - a variable's number */
    gint64 speculative_line; /* for a read that races with an atomic, its line; else -1 */
    gint64 is_collision;     /* two threads store to one element at the same line */
    gint64 is_volatile;      /* both accesses of a race are, in shared memory */
    /* The members from here on are not compared. */
    gint64 writer; /* for a race, the line of the store, or of the earlier one */
    Effect effect;
} Key;

#define NO_ARRAY (-1)
#define KEY_AT(log, index) (&g_array_index((log)->keys, Key, index))
#define FINDING_AT(log, index) (&g_array_index((log)->inspection->findings, GxFinding, index))

GxFindingLog *gx_finding_log_new(GxInspection *inspection)
{
    GxFindingLog log = {.inspection = inspection,
                        .keys = g_array_new(FALSE, FALSE, sizeof(Key)),
                        .speculative_lines = g_hash_table_new(NULL, NULL),
                        .polled_arrays = g_hash_table_new(NULL, NULL)};
    return g_memdup2(&log, sizeof log);
}

void gx_finding_log_free(GxFindingLog *log)
{
    g_array_unref(log->keys);
    g_hash_table_unref(log->speculative_lines);
    g_hash_table_unref(log->polled_arrays);
    g_free(log);
}

static gboolean is_collision(const GxLaneAccess *access, const GxLaneAccess *other)
{
    return access->line == other->line && access->flags & other->flags & GX_ACCESS_WRITES;
}

/* Returns the line of `read` if it is a plain read and `atomic` is an atomic, and otherwise -1. */
static gint64 speculative_line(const GxLaneAccess *read, const GxLaneAccess *atomic)
{
    return read->flags == GX_ACCESS_READS && atomic->flags == GX_ACCESS_ATOMIC ? (gint64)read->line
                                                                               : -1;
}

/* Appends a finding and returns it, for the caller to set its message. Returns NULL for a repeat,
 * which is counted, or if the log is muted or full. `other`, the second thread of a race
 * or a barrier, may be NULL. So may `variable`, which is for a fault that is not in a region. */
static GxFinding *add(GxFindingLog *log, GxFindingKind kind, const GxLaneAccess *access,
                      const GxLaneAccess *other, const GxVariableInfo *variable)
{
    if (log->is_muted)
        return NULL;
    GArray *list = log->inspection->findings;
    const GxLaneAccess *second = other ? other : access;
    const GxTracedArray *array = variable ? &variable->array : NULL;
    Key key = {.kind = kind,
               .line = MIN(access->line, second->line),
               .other_line = MAX(access->line, second->line),
               .array = variable ? NO_ARRAY - 1 - (gint64)variable->number : NO_ARRAY,
               .is_collision = other && is_collision(access, other),
               .is_volatile = other && access->flags & other->flags & GX_ACCESS_VOLATILE,
               .writer = second->flags & GX_ACCESS_WRITES ? second->line : access->line,
               .speculative_line =
                   MAX(speculative_line(access, second), speculative_line(second, access))};
    if (access->region) {
        key.array = access->region->index;
        array = GX_ARRAY_AT(log->inspection, key.array);
    }
    for (guint i = 0; i < log->keys->len; i++) {
        if (memcmp(&key, KEY_AT(log, i), offsetof(Key, writer)) == 0) {
            FINDING_AT(log, i)->count++;
            return NULL;
        }
    }
    log->is_full = list->len == MAX_FINDINGS;
    if (log->is_full)
        return NULL;

    const GxLineCounts *line = GX_LINE_AT(log->inspection, access->line);
    GxFinding finding = {.kind = g_strdup(gx_finding_kind_name(kind)),
                         .file = g_strdup(line->file),
                         .line = line->line,
                         .thread = gx_coordinates_of(access->thread, &log->block),
                         .block = gx_coordinates_of(access->block, &log->grid),
                         .array = array ? g_strdup(array->name) : NULL,
                         .launch = log->launch,
                         .count = 1};
    if (other) {
        finding.other_file = g_strdup(GX_LINE_AT(log->inspection, other->line)->file);
        finding.other_line = GX_LINE_AT(log->inspection, other->line)->line;
        finding.other_thread = gx_coordinates_of(other->thread, &log->block);
        finding.other_block = gx_coordinates_of(other->block, &log->grid);
    }
    log->has_undefined_shuffle |= kind == GX_FINDING_UNDEFINED_SHUFFLE;
    g_array_append_val(log->keys, key);
    g_array_append_val(list, finding);
    return FINDING_AT(log, list->len - 1);
}

static GxText name_thread(const GxFindingLog *log, const GxLaneAccess *access)
{
    GxShape thread = gx_coordinates_of(access->thread, &log->block),
            block = gx_coordinates_of(access->block, &log->grid);
    return gx_text(_("%s of block %s"), gx_format_coordinates(&thread, &log->block).text,
                   gx_format_coordinates(&block, &log->grid).text);
}

/* Returns the name of the element at a byte offset, and stores its index in the finding. */
static GxText name_element(GxFinding *finding, const GxTracedArray *array, gint64 offset)
{
    finding->index = (offset - (offset < 0 ? array->element_bytes - 1 : 0)) / array->element_bytes;
    return gx_traced_array_element(array, finding->index);
}

/* Returns the start of a message: "Thread … reads `what`". The caller frees it. */
static char *describe_action(const GxFindingLog *log, const GxLaneAccess *access, const char *what)
{
    GxText thread = name_thread(log, access);
    if (access->flags == GX_ACCESS_ATOMIC)
        return g_strdup_printf(_("Thread %s makes an atomic update of %s"), thread.text, what);
    return g_strdup_printf(access->flags & GX_ACCESS_WRITES ? _("Thread %s writes %s")
                                                            : _("Thread %s reads %s"),
                           thread.text, what);
}

/* The same for the element at a byte offset in the access's region. */
static char *describe_access(const GxFindingLog *log, GxFinding *finding,
                             const GxLaneAccess *access, gsize offset)
{
    const GxTracedArray *array = GX_ARRAY_AT(log->inspection, access->region->index);
    return describe_action(log, access, name_element(finding, array, (gint64)offset).text);
}

static char *explain_bounds(const char *action, gboolean is_before, gsize count)
{
    return is_before ? g_strdup_printf(_("%s, before the start of the array."), action)
                     : g_strdup_printf(ngettext("%s, but the array has only %s element.",
                                                "%s, but the array has only %s elements.", count),
                                       action, gx_format_count((double)count).text);
}

void gx_finding_log_out_of_bounds(GxFindingLog *log, const GxLaneAccess *access)
{
    const GxMemoryRegion *region = access->region;
    GxFinding *finding = add(log, GX_FINDING_OUT_OF_BOUNDS, access, NULL, NULL);
    if (!finding)
        return;
    if (!region) {
        const char *what = access->offset < GX_NULL_BYTES ? _("the target of a null pointer")
                                                          : _("an address far outside every array");
        g_autofree char *action = describe_action(log, access, what);
        finding->message = g_strdup_printf(_("%s."), action);
        return;
    }
    /* For a wide access, name the first element that is outside. An offset before the start is a
     * huge unsigned number, and stays as it is. */
    gboolean is_before = (gint64)access->offset < 0;
    g_autofree char *action =
        describe_access(log, finding, access, MAX(access->offset, region->bytes));
    finding->message =
        !is_before && region->is_dynamic
            ? g_strdup_printf(_("%s, but the launch has only %s of dynamic shared memory."), action,
                              gx_format_bytes((double)region->bytes).text)
            : explain_bounds(action, is_before, region->bytes / region->element_bytes);
}

/* Returns the element's name as the source indexes it: m[1][4], where its offset alone would say
 * m[2][0]. */
static GxText name_indexed(const GxOverrun *overrun)
{
    const GxVariableInfo *variable = overrun->variable;
    if (!variable)
        return gx_text(_("element %s of a const array"),
                       gx_format_count((double)overrun->index).text);
    if (overrun->dimension >= (int)variable->n_own_dimensions)
        return gx_text(_("element %s of an array in “%s”"),
                       gx_format_count((double)overrun->index).text, variable->array.name);
    GxText text = gx_text("%s", variable->array.name);
    gint64 rest =
        overrun->offset - overrun->index * variable->dimensions[overrun->dimension].stride;
    for (int i = 0; i < (int)variable->n_own_dimensions; i++) {
        gint64 stride = variable->dimensions[i].stride;
        if (i == overrun->dimension || overrun->knows_offset)
            text = gx_text("%s[%" G_GINT64_FORMAT "]", text.text,
                           i == overrun->dimension ? overrun->index : rest / stride);
        else
            text = gx_text("%s[…]", text.text);
        rest %= i == overrun->dimension ? G_MAXINT64 : stride;
    }
    return text;
}

void gx_finding_log_overrun(GxFindingLog *log, const GxLaneAccess *access, const GxOverrun *overrun)
{
    const GxVariableInfo *variable = overrun->variable;
    GxFinding *finding = add(log, GX_FINDING_OUT_OF_BOUNDS, access, NULL, variable);
    if (!finding)
        return;
    finding->index = overrun->index;
    GxText element = overrun->knows_offset
                         ? name_element(finding, &variable->array, overrun->offset)
                         : (GxText){0};
    g_autofree char *action = describe_action(
        log, access, overrun->dimension < 0 ? element.text : name_indexed(overrun).text);
    if (overrun->dimension < 0)
        finding->message = explain_bounds(action, overrun->offset < 0,
                                          variable->bytes / variable->array.element_bytes);
    else if (variable && variable->n_own_dimensions > 1)
        finding->message = g_strdup_printf(_("%s, but that index must be from 0 to %s."), action,
                                           gx_format_count((double)overrun->extent - 1).text);
    else
        finding->message = explain_bounds(action, overrun->index < 0, overrun->extent);
}

void gx_finding_log_changed_input(GxFindingLog *log, const GxLaneAccess *access)
{
    GxFinding *finding = add(log, GX_FINDING_INPUT_CHANGED, access, NULL, NULL);
    if (!finding)
        return;
    g_autofree char *action = describe_access(log, finding, access, access->offset);
    finding->message =
        g_strdup_printf(_("%s, but “%s” is an input of the operation, and must stay as it is."),
                        action, finding->array);
}

void gx_finding_log_undefined_shuffle(GxFindingLog *log, const GxLaneAccess *access)
{
    GxFinding *finding = add(log, GX_FINDING_UNDEFINED_SHUFFLE, access, NULL, NULL);
    if (finding)
        finding->message = g_strdup_printf(
            _("This shuffle reads from a thread that is not in its mask or is not running. The "
              "value is undefined, and what block %s stores depends on it. Let all threads of the "
              "warp take part, or discard such values."),
            gx_format_coordinates(&finding->block, &log->grid).text);
}

void gx_finding_log_unset_variable(GxFindingLog *log, const GxLaneAccess *access,
                                   const GxVariableInfo *variable)
{
    GxFinding *finding = add(log, GX_FINDING_UNINITIALIZED, access, NULL, variable);
    if (finding)
        finding->message = g_strdup_printf(
            _("“%s” is read before it is given a value, and what block %s stores depends on that. "
              "A local variable does not start at zero."),
            finding->array, gx_format_coordinates(&finding->block, &log->grid).text);
}

void gx_finding_log_misaligned(GxFindingLog *log, const GxLaneAccess *access, guint alignment)
{
    GxFinding *finding = add(log, GX_FINDING_MISALIGNED, access, NULL, NULL);
    if (!finding)
        return;
    GxText element = name_element(finding, GX_ARRAY_AT(log->inspection, access->region->index),
                                  (gint64)access->offset);
    g_autofree char *action =
        describe_action(log, access, gx_text(_("%u bytes at %s"), alignment, element.text).text);
    finding->message =
        g_strdup_printf(_("%s. That is byte %s of the array, and must be a multiple of %u."),
                        action, gx_format_count((double)access->offset).text, alignment);
}

void gx_finding_log_judge_unwritten(GxFindingLog *log, const GxLaneAccess *access, gboolean matters)
{
    access->region->unwritten_matters |= matters;
    GX_FOR_ALL (Key, key, log->keys)
        if (key->kind == GX_FINDING_UNINITIALIZED && key->line == access->line &&
            key->array == access->region->index)
            key->effect = MAX(key->effect, matters ? EFFECT_ON_RESULTS : EFFECT_NONE);
}

void gx_finding_log_unwritten(GxFindingLog *log, const GxLaneAccess *access, gboolean is_exchange)
{
    GxFinding *finding = add(log, GX_FINDING_UNINITIALIZED, access, NULL, NULL);
    if (!finding)
        return;
    KEY_AT(log, log->keys->len - 1)->effect = is_exchange ? EFFECT_OF_STORE : EFFECT_UNKNOWN;
    g_autofree char *action = describe_access(log, finding, access, access->offset);
    finding->message = g_strdup_printf(
        access->region->is_shared
            ? _("%s, which no thread of its block has written. Shared memory does not "
                "start at zero.")
            : _("%s, which nothing has written. A new array does not start at zero."),
        action);
}

static const char *advise_on_race(const GxLaneAccess *access, const GxLaneAccess *other)
{
    if (is_collision(access, other))
        return _("Give each thread an element of its own to write, or use an atomic function.");
    if (access->block != other->block)
        return _("Blocks run in any order: use a second array, a second launch, or atomics.");
    return access->thread / GX_WARP == other->thread / GX_WARP
               ? _("There is no __syncthreads() or __syncwarp() between the two accesses.")
               : _("There is no __syncthreads() between the two accesses.");
}

void gx_finding_log_race(GxFindingLog *log, const GxLaneAccess *access, const GxLaneAccess *other)
{
    GxFinding *finding = add(log, GX_FINDING_RACE, access, other, NULL);
    if (!finding)
        return;
    g_autofree char *action = describe_access(log, finding, access, access->offset);
    GxText where = g_str_equal(finding->file, finding->other_file)
                       ? gx_text(_("line %d"), (int)finding->other_line)
                       : gx_text(_("line %d of %s"), (int)finding->other_line, finding->other_file);
    finding->message = g_strdup_printf(
        other->flags & GX_ACCESS_WRITES ? _("%s, which thread %s writes at %s. %s")
                                        : _("%s, which thread %s reads at %s. %s"),
        action, name_thread(log, other).text, where.text, advise_on_race(access, other));
}

void gx_finding_log_divergence(GxFindingLog *log, GxDivergence divergence,
                               const GxLaneAccess *access, const GxLaneAccess *other, guint absent)
{
    GxFinding *finding = add(log, GX_FINDING_DIVERGENT_BARRIER, access,
                             divergence == GX_DIVERGENCE_OTHER_BARRIER ? other : NULL, NULL);
    if (!finding)
        return;
    GxText who = name_thread(log, access);
    if (divergence == GX_DIVERGENCE_SKIPPED)
        finding->message = g_strdup_printf(
            _("Thread %s waits at this barrier, which %u of the block’s %u threads never reach. "
              "Move it out of the branch or loop that only some of them take."),
            who.text, absent, (guint)gx_shape_volume(&log->block));
    else if (divergence == GX_DIVERGENCE_OTHER_BARRIER)
        finding->message = g_strdup_printf(
            _("Thread %s waits at this barrier, and thread %s at another, by line %d. All must "
              "reach the same one."),
            who.text, name_thread(log, other).text, (int)finding->other_line);
    else if (divergence == GX_DIVERGENCE_LANES_MISSING)
        finding->message = g_strdup_printf(_("Thread %s waits in a warp operation, which %u of the "
                                             "threads in its mask never reach."),
                                           who.text, absent);
    else
        finding->message = g_strdup_printf(
            _("Thread %s calls a warp operation with a mask that leaves out its own bit, %u."),
            who.text, access->thread % GX_WARP);
}

static void drop(GxFindingLog *log, guint index)
{
    g_array_remove_index(log->keys, index);
    g_array_remove_index(log->inspection->findings, index);
}

static void move_up(GxFindingLog *log, guint from, guint to)
{
    Key key = *KEY_AT(log, from);
    GxFinding finding = *FINDING_AT(log, from);
    memmove(KEY_AT(log, to) + 1, KEY_AT(log, to), (from - to) * sizeof key);
    memmove(FINDING_AT(log, to) + 1, FINDING_AT(log, to), (from - to) * sizeof finding);
    *KEY_AT(log, to) = key;
    *FINDING_AT(log, to) = finding;
}

/* A read that runs before the store that it races with also finds the memory uninitialised. Returns
 * whether `key` is such a symptom of `race`. */
static gboolean is_symptom_of(const Key *key, const Key *race)
{
    return key->kind == GX_FINDING_UNINITIALIZED && race->kind == GX_FINDING_RACE &&
           race->array == key->array && (race->line == key->line || race->other_line == key->line);
}

/* One missing barrier makes a store race with every later use of its value, and one missing store
 * leaves every read of the array uninitialised. */
static gboolean have_one_cause(const Key *a, const Key *b)
{
    return a->kind == b->kind && a->array == b->array &&
           (a->kind == GX_FINDING_UNINITIALIZED ||
            (a->kind == GX_FINDING_RACE && a->writer == b->writer));
}

/* Each race moves up to the place of its symptom, since that was found first. */
static void drop_symptoms(GxFindingLog *log)
{
    for (guint i = log->keys->len; i-- > 0;) {
        guint race = 0;
        while (race < log->keys->len && !is_symptom_of(KEY_AT(log, i), KEY_AT(log, race)))
            race++;
        if (race == log->keys->len)
            continue;
        drop(log, i);
        if (race > i)
            move_up(log, race - 1, i);
    }
}

/* Of findings with one cause, the first is kept, unless another is a collision: no barrier would
 * fix that. */
static void merge_by_cause(GxFindingLog *log)
{
    for (guint i = 0; i < log->keys->len; i++) {
        for (guint later = i + 1; later < log->keys->len;) {
            if (!have_one_cause(KEY_AT(log, i), KEY_AT(log, later))) {
                later++;
                continue;
            }
            gint64 count = FINDING_AT(log, i)->count + FINDING_AT(log, later)->count;
            if (KEY_AT(log, later)->is_collision && !KEY_AT(log, i)->is_collision) {
                move_up(log, later, i);
                drop(log, i + 1);
            } else {
                drop(log, later);
            }
            FINDING_AT(log, i)->count = count;
        }
    }
}

/* A cause happens before its consequences, so findings mostly stay in the order in which they were
 * found. The kinds that are detected only after the threads have run on get a number below 0, and
 * are sorted first. */
static int sort_order(const Key *key)
{
    if (key->kind == GX_FINDING_UNINITIALIZED && key->array < NO_ARRAY)
        return -3;
    if (key->kind == GX_FINDING_DIVERGENT_BARRIER)
        return -2;
    return key->kind == GX_FINDING_UNDEFINED_SHUFFLE ? -1 : 0;
}

/* Drops the findings on reads of unwritten memory that have changed nothing. */
static void drop_reads_without_effect(GxFindingLog *log)
{
    for (guint i = log->keys->len; i-- > 0;) {
        Effect effect = KEY_AT(log, i)->effect;
        if (effect == EFFECT_NONE)
            g_ptr_array_add(
                log->inspection->remarks,
                g_strdup_printf(_("Line %d reads a part of “%s” that no thread of the block has "
                                  "written. Those values are undefined, but they did not change "
                                  "the results of the blocks that were checked."),
                                (int)FINDING_AT(log, i)->line, FINDING_AT(log, i)->array));
        if (effect == EFFECT_NONE || effect == EFFECT_OF_STORE)
            drop(log, i);
    }
}

void gx_finding_log_finish(GxFindingLog *log)
{
    drop_reads_without_effect(log);
    for (guint i = log->keys->len; i-- > 0;)
        if (g_hash_table_contains(log->speculative_lines,
                                  GINT_TO_POINTER(KEY_AT(log, i)->speculative_line)) ||
            (KEY_AT(log, i)->is_volatile &&
             g_hash_table_contains(log->polled_arrays, GINT_TO_POINTER(KEY_AT(log, i)->array))))
            drop(log, i);
    drop_symptoms(log);
    merge_by_cause(log);
    for (guint i = 1; i < log->keys->len; i++) {
        guint to = i;
        while (to > 0 && FINDING_AT(log, to - 1)->launch == FINDING_AT(log, i)->launch &&
               sort_order(KEY_AT(log, to - 1)) > sort_order(KEY_AT(log, i)))
            to--;
        move_up(log, i, to);
    }
}

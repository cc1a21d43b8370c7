#include "engine/tracer/finding-log.h"

#include "engine/host/guarded-pages.h"

#include <glib/gi18n.h>

#define MAX_FINDINGS 48

/* Two faults with equal keys are repeats of one finding. */
typedef struct {
    gint64 kind;
    gint64 line, other_line; /* the lesser first */
    gint64 array;            /* a region's index, NO_ARRAY, or NO_ARRAY - 1 - a variable's number */
    gint64 speculative_line; /* for a read that races with an atomic, its line; else -1 */
    gint64 is_collision;     /* two threads store to one element at the same line */
    /* The members from here on are not compared. */
    gint64 writer; /* for a race, the line of the store, or of the earlier one */
} Key;

#define NO_ARRAY (-1)

GxFindingLog *gx_finding_log_new(GxInspection *inspection)
{
    GxFindingLog findings = {inspection, g_array_new(FALSE, FALSE, sizeof(Key)),
                             g_hash_table_new(NULL, NULL)};
    return g_memdup2(&findings, sizeof findings);
}

void gx_finding_log_free(GxFindingLog *findings)
{
    g_array_unref(findings->keys);
    g_hash_table_unref(findings->speculative_lines);
    g_free(findings);
}

static gboolean is_collision(const GxAccessor *accessor, const GxAccessor *other)
{
    return accessor->line == other->line && accessor->flags & other->flags & GX_ACCESS_WRITES;
}

/* Appends a finding and returns it, for the caller to set its message. Returns NULL for a repeat,
 * which is counted, or if the log is muted or full. `other` may be NULL. */
static GxFinding *add_named(GxFindingLog *self, GxFindingKind kind, const GxAccessor *accessor,
                            const GxAccessor *other, gint64 array, const char *name)
{
    if (self->is_muted)
        return NULL;
    GArray *list = self->inspection->findings;
    const GxAccessor *second = other ? other : accessor;
    Key key = {.kind = kind,
               .line = MIN(accessor->line, second->line),
               .other_line = MAX(accessor->line, second->line),
               .array = array,
               .is_collision = other && is_collision(accessor, other),
               .writer = second->flags & GX_ACCESS_WRITES ? second->line : accessor->line,
               .speculative_line =
                   accessor->flags == GX_ACCESS_READS && second->flags == GX_ACCESS_ATOMIC
                       ? (gint64)accessor->line
                   : second->flags == GX_ACCESS_READS && accessor->flags == GX_ACCESS_ATOMIC
                       ? (gint64)second->line
                       : -1};
    for (guint i = 0; i < self->keys->len; i++) {
        if (memcmp(&key, &g_array_index(self->keys, Key, i), offsetof(Key, writer)) == 0) {
            g_array_index(list, GxFinding, i).count++;
            return NULL;
        }
    }
    self->is_full = list->len == MAX_FINDINGS;
    if (self->is_full)
        return NULL;

    const GxLineCounts *line = GX_LINE_AT(self->inspection, accessor->line);
    GxFinding finding = {g_strdup(gx_finding_kind_name(kind)),
                         .file = g_strdup(line->file),
                         .line = line->line,
                         .thread = gx_coordinates_of(accessor->thread, &self->block),
                         .block = gx_coordinates_of(accessor->block, &self->grid),
                         .array = g_strdup(name),
                         .launch = self->launch,
                         .count = 1};
    if (other) {
        finding.other_file = g_strdup(GX_LINE_AT(self->inspection, other->line)->file);
        finding.other_line = GX_LINE_AT(self->inspection, other->line)->line;
        finding.other_thread = gx_coordinates_of(other->thread, &self->block);
        finding.other_block = gx_coordinates_of(other->block, &self->grid);
    }
    g_array_append_val(self->keys, key);
    g_array_append_val(list, finding);
    return &g_array_index(list, GxFinding, list->len - 1);
}

/* Like add_named(). `region` may be NULL too. */
static GxFinding *add(GxFindingLog *self, GxFindingKind kind, const GxAccessor *accessor,
                      const GxAccessor *other, const GxMemoryRegion *region)
{
    return add_named(self, kind, accessor, other, region ? (gint64)region->index : NO_ARRAY,
                     region ? GX_ARRAY_AT(self->inspection, region->index)->name : NULL);
}

static GxFinding *add_for_variable(GxFindingLog *self, GxFindingKind kind,
                                   const GxAccessor *accessor, const GxVariableInfo *variable)
{
    return add_named(self, kind, accessor, NULL,
                     variable ? NO_ARRAY - 1 - (gint64)variable->number : NO_ARRAY,
                     variable ? variable->array.name : NULL);
}

static GxText name_thread(const GxFindingLog *self, const GxAccessor *accessor)
{
    GxShape thread = gx_coordinates_of(accessor->thread, &self->block),
            block = gx_coordinates_of(accessor->block, &self->grid);
    return gx_text(_("%s of block %s"), gx_format_coordinates(&thread, &self->block).text,
                   gx_format_coordinates(&block, &self->grid).text);
}

/* Returns the name of the element at a byte offset, and stores its index in the finding. */
static GxText name_element_of(GxFinding *finding, const GxTracedArray *array, gint64 offset)
{
    finding->index = (offset - (offset < 0 ? array->element_bytes - 1 : 0)) / array->element_bytes;
    return gx_traced_array_element(array, finding->index);
}

static GxText name_element(const GxFindingLog *self, GxFinding *finding,
                           const GxMemoryRegion *region, gint64 offset)
{
    return name_element_of(finding, GX_ARRAY_AT(self->inspection, region->index), offset);
}

static char *describe_action(const GxFindingLog *self, const GxAccessor *accessor, const char *what)
{
    return g_strdup_printf(accessor->flags == GX_ACCESS_ATOMIC
                               ? _("Thread %s makes an atomic update of %s")
                           : accessor->flags & GX_ACCESS_WRITES ? _("Thread %s writes %s")
                                                                : _("Thread %s reads %s"),
                           name_thread(self, accessor).text, what);
}

static char *explain_bounds(const char *action, gboolean is_before, gsize count)
{
    return is_before ? g_strdup_printf(_("%s, before the start of the array."), action)
                     : g_strdup_printf(ngettext("%s, but the array has only %s element.",
                                                "%s, but the array has only %s elements.", count),
                                       action, gx_format_count((double)count).text);
}

void gx_finding_log_out_of_bounds(GxFindingLog *findings, const GxAccessor *accessor,
                                  const GxMemoryRegion *region, guintptr address, gsize bytes)
{
    GxFinding *finding = add(findings, GX_FINDING_OUT_OF_BOUNDS, accessor, NULL, region);
    if (!finding)
        return;
    if (!region) {
        g_autofree char *action =
            describe_action(findings, accessor,
                            address < GX_NULL_BYTES ? _("the target of a null pointer")
                                                    : _("an address far outside every array"));
        finding->message = g_strdup_printf(_("%s."), action);
        return;
    }
    /* For a wide access, name the first element that is outside. */
    gint64 offset = (gint64)(address - (guintptr)region->start);
    g_autofree char *action =
        describe_action(findings, accessor,
                        name_element(findings, finding, region,
                                     offset < 0 ? offset : MAX(offset, (gint64)region->bytes))
                            .text);
    finding->message =
        offset >= 0 && region->is_dynamic
            ? g_strdup_printf(_("%s, but the launch has only %s of dynamic shared memory."), action,
                              gx_format_bytes((double)region->bytes).text)
            : explain_bounds(action, offset < 0, region->bytes / region->element_bytes);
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

void gx_finding_log_overrun(GxFindingLog *findings, const GxAccessor *accessor,
                            const GxOverrun *overrun)
{
    const GxVariableInfo *variable = overrun->variable;
    GxFinding *finding = add_for_variable(findings, GX_FINDING_OUT_OF_BOUNDS, accessor, variable);
    if (!finding)
        return;
    GxAccessor actual = *accessor;
    actual.flags = overrun->event == GX_EVENT_ATOMIC  ? GX_ACCESS_ATOMIC
                   : overrun->event >= GX_EVENT_STORE ? GX_ACCESS_WRITES
                                                      : GX_ACCESS_READS;
    finding->index = overrun->index;
    GxText element = overrun->knows_offset
                         ? name_element_of(finding, &variable->array, overrun->offset)
                         : (GxText){0};
    g_autofree char *action = describe_action(
        findings, &actual, overrun->dimension < 0 ? element.text : name_indexed(overrun).text);
    if (overrun->dimension < 0)
        finding->message = explain_bounds(action, overrun->offset < 0,
                                          variable->bytes / variable->array.element_bytes);
    else if (variable && variable->n_own_dimensions > 1)
        finding->message = g_strdup_printf(_("%s, but that index must be from 0 to %s."), action,
                                           gx_format_count((double)overrun->extent - 1).text);
    else
        finding->message = explain_bounds(action, overrun->index < 0, overrun->extent);
}

void gx_finding_log_changed_input(GxFindingLog *findings, const GxAccessor *accessor,
                                  const GxMemoryRegion *region, gsize offset)
{
    GxFinding *finding = add(findings, GX_FINDING_INPUT_CHANGED, accessor, NULL, region);
    if (!finding)
        return;
    g_autofree char *action = describe_action(
        findings, accessor, name_element(findings, finding, region, (gint64)offset).text);
    finding->message =
        g_strdup_printf(_("%s, but “%s” is an input of the operation, and must stay as it is."),
                        action, finding->array);
}

void gx_finding_log_undefined_shuffle(GxFindingLog *findings, const GxAccessor *accessor)
{
    GxFinding *finding = add(findings, GX_FINDING_UNDEFINED_SHUFFLE, accessor, NULL, NULL);
    if (finding)
        finding->message = g_strdup_printf(
            _("This shuffle reads a lane that is not in its mask or is not running. The value is "
              "undefined, and what block %s stores depends on it. Let all lanes take part, or "
              "discard such values."),
            gx_format_coordinates(&finding->block, &findings->grid).text);
}

void gx_finding_log_unset_variable(GxFindingLog *findings, const GxAccessor *accessor,
                                   const GxVariableInfo *variable)
{
    GxFinding *finding = add_for_variable(findings, GX_FINDING_UNINITIALIZED, accessor, variable);
    if (finding)
        finding->message = g_strdup_printf(
            _("“%s” is read before it is given a value, and what block %s stores depends on that. "
              "A local variable does not start at zero."),
            finding->array, gx_format_coordinates(&finding->block, &findings->grid).text);
}

void gx_finding_log_misaligned(GxFindingLog *findings, const GxAccessor *accessor,
                               const GxMemoryRegion *region, gsize offset, guint alignment)
{
    GxFinding *finding = add(findings, GX_FINDING_MISALIGNED, accessor, NULL, region);
    if (!finding)
        return;
    g_autofree char *action =
        describe_action(findings, accessor,
                        gx_text(_("%u bytes at %s"), alignment,
                                name_element(findings, finding, region, (gint64)offset).text)
                            .text);
    finding->message =
        g_strdup_printf(_("%s. That is byte %s of the array, and must be a multiple of %u."),
                        action, gx_format_count((double)offset).text, alignment);
}

void gx_finding_log_unwritten(GxFindingLog *findings, const GxAccessor *accessor,
                              const GxMemoryRegion *region, gsize offset)
{
    GxFinding *finding = add(findings, GX_FINDING_UNINITIALIZED, accessor, NULL, region);
    if (!finding)
        return;
    g_autofree char *action = describe_action(
        findings, accessor, name_element(findings, finding, region, (gint64)offset).text);
    finding->message = g_strdup_printf(
        region->is_shared
            ? _("%s, which no thread of its block has written. Shared memory does not "
                "start at zero.")
            : _("%s, which nothing has written. A new array does not start at zero."),
        action);
}

static const char *advise_on_race(const GxAccessor *accessor, const GxAccessor *other)
{
    if (is_collision(accessor, other))
        return _("Give each thread an element of its own to write, or use an atomic function.");
    if (accessor->block != other->block)
        return _("Blocks run in any order: use a second array, a second launch, or atomics.");
    return accessor->thread / GX_WARP == other->thread / GX_WARP
               ? _("No __syncthreads() or __syncwarp() lies between the two.")
               : _("No __syncthreads() lies between the two.");
}

void gx_finding_log_race(GxFindingLog *findings, const GxAccessor *accessor,
                         const GxAccessor *other, const GxMemoryRegion *region, gsize offset)
{
    GxFinding *finding = add(findings, GX_FINDING_RACE, accessor, other, region);
    if (!finding)
        return;
    g_autofree char *action = describe_action(
        findings, accessor, name_element(findings, finding, region, (gint64)offset).text);
    GxText where = g_str_equal(finding->file, finding->other_file)
                       ? gx_text(_("line %d"), (int)finding->other_line)
                       : gx_text(_("line %d of %s"), (int)finding->other_line, finding->other_file);
    finding->message = g_strdup_printf(
        other->flags & GX_ACCESS_WRITES ? _("%s, which thread %s writes at %s. %s")
                                        : _("%s, which thread %s reads at %s. %s"),
        action, name_thread(findings, other).text, where.text, advise_on_race(accessor, other));
}

void gx_finding_log_divergence(GxFindingLog *findings, GxDivergence divergence,
                               const GxAccessor *accessor, const GxAccessor *other, guint absent)
{
    GxFinding *finding = add(findings, GX_FINDING_DIVERGENT_BARRIER, accessor,
                             divergence == GX_DIVERGENCE_OTHER_BARRIER ? other : NULL, NULL);
    if (!finding)
        return;
    GxText who = name_thread(findings, accessor);
    if (divergence == GX_DIVERGENCE_SKIPPED)
        finding->message = g_strdup_printf(
            _("Thread %s waits at this barrier, which %u of the block’s %u threads never reach. "
              "Move it out of the branch or loop that only some of them take."),
            who.text, absent, (guint)gx_shape_volume(&findings->block));
    else if (divergence == GX_DIVERGENCE_OTHER_BARRIER)
        finding->message = g_strdup_printf(
            _("Thread %s waits at this barrier, and thread %s at another, by line %d. All must "
              "reach the same one."),
            who.text, name_thread(findings, other).text, (int)finding->other_line);
    else if (divergence == GX_DIVERGENCE_LANES_MISSING)
        finding->message = g_strdup_printf(_("Thread %s waits in a warp operation, which %u of the "
                                             "lanes in its mask never reach."),
                                           who.text, absent);
    else
        finding->message = g_strdup_printf(
            _("Thread %s calls a warp operation with a mask that leaves out its own lane, %u."),
            who.text, accessor->thread % GX_WARP);
}

#define KEY_AT(findings, index) (&g_array_index((findings)->keys, Key, index))
#define FINDING_AT(self, index) (&g_array_index((self)->inspection->findings, GxFinding, index))

static void drop(GxFindingLog *self, guint index)
{
    g_array_remove_index(self->keys, index);
    g_array_remove_index(self->inspection->findings, index);
}

static void move_up(GxFindingLog *self, guint from, guint to)
{
    Key key = *KEY_AT(self, from);
    GxFinding finding = *FINDING_AT(self, from);
    memmove(KEY_AT(self, to) + 1, KEY_AT(self, to), (from - to) * sizeof key);
    memmove(FINDING_AT(self, to) + 1, FINDING_AT(self, to), (from - to) * sizeof finding);
    *KEY_AT(self, to) = key;
    *FINDING_AT(self, to) = finding;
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
static void drop_symptoms(GxFindingLog *self)
{
    for (guint i = self->keys->len; i-- > 0;) {
        guint race = 0;
        while (race < self->keys->len && !is_symptom_of(KEY_AT(self, i), KEY_AT(self, race)))
            race++;
        if (race == self->keys->len)
            continue;
        drop(self, i);
        if (race > i)
            move_up(self, race - 1, i);
    }
}

/* Of findings with one cause, the first is kept, unless another is a collision: no barrier would
 * fix that. */
static void merge_by_cause(GxFindingLog *self)
{
    for (guint i = 0; i < self->keys->len; i++) {
        for (guint later = i + 1; later < self->keys->len;) {
            if (!have_one_cause(KEY_AT(self, i), KEY_AT(self, later))) {
                later++;
                continue;
            }
            gint64 count = FINDING_AT(self, i)->count + FINDING_AT(self, later)->count;
            if (KEY_AT(self, later)->is_collision && !KEY_AT(self, i)->is_collision) {
                move_up(self, later, i);
                drop(self, i + 1);
            } else {
                drop(self, later);
            }
            FINDING_AT(self, i)->count = count;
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
    return key->kind == GX_FINDING_DIVERGENT_BARRIER   ? -2
           : key->kind == GX_FINDING_UNDEFINED_SHUFFLE ? -1
                                                       : 0;
}

void gx_finding_log_finish(GxFindingLog *findings)
{
    for (guint i = findings->keys->len; i-- > 0;)
        if (g_hash_table_contains(findings->speculative_lines,
                                  GINT_TO_POINTER(KEY_AT(findings, i)->speculative_line)))
            drop(findings, i);
    drop_symptoms(findings);
    merge_by_cause(findings);
    for (guint i = 1; i < findings->keys->len; i++) {
        guint to = i;
        while (to > 0 && FINDING_AT(findings, to - 1)->launch == FINDING_AT(findings, i)->launch &&
               sort_order(KEY_AT(findings, to - 1)) > sort_order(KEY_AT(findings, i)))
            to--;
        move_up(findings, i, to);
    }
}

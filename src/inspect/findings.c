#include "inspect/findings.h"

#include "backend/pages.h"

#include <glib/gi18n.h>

#define MAX_FINDINGS 48

typedef struct {
    gint64 kind;
    gint64 line, other_line; /* the lesser first */
    gint64 array;
    gint64 guess; /* for a read that races with an atomic, its line; else -1 */
} Key;

GxFindings *gx_findings_begin(GxInspection *inspection)
{
    GxFindings findings = {inspection, g_array_new(FALSE, FALSE, sizeof(Key)),
                           g_hash_table_new(NULL, NULL)};
    return g_memdup2(&findings, sizeof findings);
}

void gx_findings_free(GxFindings *findings)
{
    g_array_unref(findings->keys);
    g_hash_table_unref(findings->guesses);
    g_free(findings);
}

/* Gives NULL for a repeat. `other` and `region` may be NULL. */
static GxFinding *add(GxFindings *self, GxFindingKind kind, const GxActor *actor,
                      const GxActor *other, const GxRegion *region)
{
    GArray *list = self->inspection->findings;
    const GxActor *second = other ? other : actor;
    Key key = {kind, MIN(actor->line, second->line), MAX(actor->line, second->line),
               region ? (gint64)region->index : -1,
               actor->act == GX_ACT_READS && second->act == GX_ACT_ATOMIC   ? (gint64)actor->line
               : second->act == GX_ACT_READS && actor->act == GX_ACT_ATOMIC ? (gint64)second->line
                                                                            : -1};
    for (guint i = 0; i < self->keys->len; i++) {
        if (memcmp(&key, &g_array_index(self->keys, Key, i), sizeof key) == 0) {
            g_array_index(list, GxFinding, i).count++;
            return NULL;
        }
    }
    self->is_full = list->len == MAX_FINDINGS;
    if (self->is_full)
        return NULL;

    const GxLineCounts *line = GX_LINE_AT(self->inspection, actor->line);
    GxFinding finding = {
        g_strdup(gx_finding_kind_name(kind)),
        .file = g_strdup(line->file),
        .line = line->line,
        .thread = gx_coordinates_of(actor->thread, &self->block),
        .block = gx_coordinates_of(actor->block, &self->grid),
        .array = region ? g_strdup(GX_ARRAY_AT(self->inspection, region->index)->name) : NULL,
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

static GxText name_thread(const GxFindings *self, const GxActor *actor)
{
    GxShape thread = gx_coordinates_of(actor->thread, &self->block),
            block = gx_coordinates_of(actor->block, &self->grid);
    return gx_text(_("%s of block %s"), gx_format_coordinates(&thread, &self->block).text,
                   gx_format_coordinates(&block, &self->grid).text);
}

/* Notes the index in the finding too. */
static GxText name_element(const GxFindings *self, GxFinding *finding, const GxRegion *region,
                           gint64 offset)
{
    gint64 each = (gint64)region->element_bytes;
    finding->index = (offset - (offset < 0 ? each - 1 : 0)) / each;
    return gx_traced_array_element(GX_ARRAY_AT(self->inspection, region->index), finding->index);
}

static char *name_deed(const GxFindings *self, const GxActor *actor, const char *what)
{
    return g_strdup_printf(actor->act == GX_ACT_ATOMIC ? _("Thread %s makes an atomic update of %s")
                           : actor->act & GX_ACT_WRITES ? _("Thread %s writes %s")
                                                        : _("Thread %s reads %s"),
                           name_thread(self, actor).text, what);
}

void gx_findings_stray(GxFindings *findings, const GxActor *actor, const GxRegion *region,
                       guintptr address, gsize bytes)
{
    GxFinding *finding = add(findings, GX_FINDING_OUT_OF_BOUNDS, actor, NULL, region);
    if (!finding)
        return;
    if (!region) {
        g_autofree char *deed =
            name_deed(findings, actor,
                      address < GX_NULL_BYTES ? _("the target of a null pointer")
                                              : _("an address far outside every array"));
        finding->message = g_strdup_printf(_("%s."), deed);
        return;
    }
    /* Of a wide access, the first element that is outside. */
    gint64 offset = (gint64)(address - (guintptr)region->start);
    g_autofree char *deed =
        name_deed(findings, actor,
                  name_element(findings, finding, region,
                               offset < 0 ? offset : MAX(offset, (gint64)region->bytes))
                      .text);
    gsize count = region->bytes / region->element_bytes;
    if (offset < 0)
        finding->message = g_strdup_printf(_("%s, before the start of the array."), deed);
    else if (region->is_dynamic)
        finding->message =
            g_strdup_printf(_("%s, but the launch has only %s of dynamic shared memory."), deed,
                            gx_format_bytes((double)region->bytes).text);
    else
        finding->message =
            g_strdup_printf(ngettext("%s, but the array has only %s element.",
                                     "%s, but the array has only %s elements.", count),
                            deed, gx_format_count((double)count).text);
}

void gx_findings_misaligned(GxFindings *findings, const GxActor *actor, const GxRegion *region,
                            gsize offset, guint alignment)
{
    GxFinding *finding = add(findings, GX_FINDING_MISALIGNED, actor, NULL, region);
    if (!finding)
        return;
    g_autofree char *deed =
        name_deed(findings, actor,
                  gx_text(_("%u bytes at %s"), alignment,
                          name_element(findings, finding, region, (gint64)offset).text)
                      .text);
    finding->message =
        g_strdup_printf(_("%s. That is byte %s of the array, and must be a multiple of %u."), deed,
                        gx_format_count((double)offset).text, alignment);
}

void gx_findings_unwritten(GxFindings *findings, const GxActor *actor, const GxRegion *region,
                           gsize offset)
{
    GxFinding *finding = add(findings, GX_FINDING_UNINITIALIZED, actor, NULL, region);
    if (!finding)
        return;
    g_autofree char *deed =
        name_deed(findings, actor, name_element(findings, finding, region, (gint64)offset).text);
    finding->message = g_strdup_printf(
        region->is_shared
            ? _("%s, which no thread of its block has written. Shared memory does not "
                "start at zero.")
            : _("%s, which nothing has written. A new array does not start at zero."),
        deed);
}

static const char *advise_on_race(const GxActor *actor, const GxActor *other,
                                  const GxRegion *region)
{
    if (actor->line == other->line && (actor->act & other->act & GX_ACT_WRITES ||
                                       (actor->block != other->block && !region->is_shared)))
        return _("Give each thread an element of its own to write, or use an atomic function.");
    if (actor->block != other->block)
        return _("Blocks run in any order: use a second array, a second launch, or atomics.");
    return actor->thread / GX_WARP == other->thread / GX_WARP
               ? _("No __syncthreads() or __syncwarp() lies between the two.")
               : _("No __syncthreads() lies between the two.");
}

void gx_findings_race(GxFindings *findings, const GxActor *actor, const GxActor *other,
                      const GxRegion *region, gsize offset)
{
    GxFinding *finding = add(findings, GX_FINDING_RACE, actor, other, region);
    if (!finding)
        return;
    g_autofree char *deed =
        name_deed(findings, actor, name_element(findings, finding, region, (gint64)offset).text);
    GxText where = g_str_equal(finding->file, finding->other_file)
                       ? gx_text(_("line %d"), (int)finding->other_line)
                       : gx_text(_("line %d of %s"), (int)finding->other_line, finding->other_file);
    finding->message = g_strdup_printf(
        other->act & GX_ACT_WRITES ? _("%s, which thread %s writes at %s. %s")
                                   : _("%s, which thread %s reads at %s. %s"),
        deed, name_thread(findings, other).text, where.text, advise_on_race(actor, other, region));
}

void gx_findings_split(GxFindings *findings, GxSplit split, const GxActor *actor,
                       const GxActor *other, guint absent)
{
    GxFinding *finding = add(findings, GX_FINDING_DIVERGENT_BARRIER, actor,
                             split == GX_SPLIT_OTHER_BARRIER ? other : NULL, NULL);
    if (!finding)
        return;
    GxText who = name_thread(findings, actor);
    if (split == GX_SPLIT_PASSED_BY)
        finding->message = g_strdup_printf(
            _("Thread %s waits at this barrier, which %u of the block’s %u threads never reach. "
              "Move it out of the branch or loop that only some of them take."),
            who.text, absent, (guint)gx_shape_volume(&findings->block));
    else if (split == GX_SPLIT_OTHER_BARRIER)
        finding->message = g_strdup_printf(
            _("Thread %s waits at this barrier, and thread %s at another, by line %d. All must "
              "reach the same one."),
            who.text, name_thread(findings, other).text, (int)finding->other_line);
    else if (split == GX_SPLIT_LANES_MISSING)
        finding->message = g_strdup_printf(_("Thread %s waits in a warp operation, which %u of the "
                                             "lanes in its mask never reach."),
                                           who.text, absent);
    else
        finding->message = g_strdup_printf(
            _("Thread %s calls a warp operation with a mask that leaves out its own lane, %u."),
            who.text, actor->thread % GX_WARP);
}

/* A read that comes before the write that it races with finds nothing written, too. */
static gboolean is_echo(const GxFindings *self, const Key *key)
{
    gboolean found = FALSE;
    GX_FOR_ALL (Key, race, self->keys)
        found |= race->kind == GX_FINDING_RACE && race->array == key->array &&
                 race->line != race->other_line &&
                 (race->line == key->line || race->other_line == key->line);
    return found && key->kind == GX_FINDING_UNINITIALIZED;
}

void gx_findings_conclude(GxFindings *findings)
{
    for (guint i = findings->keys->len; i-- > 0;) {
        const Key *key = &g_array_index(findings->keys, Key, i);
        if (is_echo(findings, key) ||
            g_hash_table_contains(findings->guesses, GINT_TO_POINTER(key->guess))) {
            g_array_remove_index(findings->keys, i);
            g_array_remove_index(findings->inspection->findings, i);
        }
    }
}

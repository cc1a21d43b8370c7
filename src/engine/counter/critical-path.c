#include "engine/counter/critical-path.h"

#include <math.h>

/* A time in typical cycles, with the last link of the chain that leads to it; 0 for none. */
typedef struct {
    double time;
    guint link;
} Moment;

typedef struct {
    guint before;
    int owner;       /* an instruction; or for an access, its site */
    int access_step; /* GX_NOTHING for an instruction */
    float amount;
} Link;

typedef struct {
    Moment start;     /* of the stretch */
    Moment issued;    /* when the latest instruction so far could begin */
    Moment condition; /* when the last test has its result */
    Moment stored[2]; /* when the last store to global memory could begin, and to shared */
    Moment *values;
} Warp;

struct GxCriticalPath {
    const GxCountedCode *code;
    GArray *links;
    Moment *values;
    Warp *warps, *warp;
    guint n_warps;
    double weight;
    Moment access_start;
};

static inline Moment later(Moment a, Moment b)
{
    return b.time > a.time ? b : a;
}

static inline Moment value_ready(const Warp *warp, int value, Moment otherwise)
{
    return value < 0 ? otherwise : later(otherwise, warp->values[value]);
}

static Moment extend(GxCriticalPath *self, Moment start, Link link, int step)
{
    link.before = start.link;
    link.amount *= (float)self->weight;
    g_array_append_val(self->links, link);
    return (Moment){start.time + link.amount * gx_typical_latency(step), self->links->len - 1};
}

void gx_critical_path_select(GxCriticalPath *path, guint warp, double weight)
{
    path->warp = &path->warps[warp];
    path->weight = weight;
}

double gx_critical_path_begin_access(GxCriticalPath *path, int site, gboolean is_shared)
{
    const GxSite *access = GX_SITE_AT(path->code, site);
    Warp *warp = path->warp;
    Moment ready = value_ready(warp, access->address, warp->start);
    if (access->is_conditional)
        ready = later(ready, warp->condition);
    if (access->kind == GX_SITE_STORE)
        ready = value_ready(warp, access->value, ready);
    /* The compiler must assume that a store changes what a later load reads. */
    if (is_shared || !path->code->has_restrict || access->is_volatile)
        ready = later(ready, warp->stored[is_shared]);
    if (access->kind != GX_SITE_LOAD)
        warp->stored[is_shared] = later(warp->stored[is_shared], ready);
    warp->issued = later(warp->issued, ready);
    path->access_start = ready;
    return ready.time;
}

void gx_critical_path_end_access(GxCriticalPath *path, int site, int step)
{
    const GxSite *access = GX_SITE_AT(path->code, site);
    Moment ready = path->access_start;
    if (access->kind != GX_SITE_STORE && access->value >= 0)
        path->warp->values[access->value] =
            step == GX_NOTHING
                ? ready
                : extend(path, ready, (Link){.owner = site, .access_step = step, .amount = 1},
                         step);
}

static void add_instruction(GxCriticalPath *self, int index)
{
    const GxGpuInstruction *instruction = GX_INSTRUCTION_AT(self->code, index);
    const GxGimpleOperand *operands =
        &g_array_index(self->code->gimple->operands, GxGimpleOperand, instruction->first_operand);
    Warp *warp = self->warp;
    Moment ready = value_ready(warp, instruction->other_operand, warp->start);
    for (int i = 0; i < instruction->n_operands; i++)
        ready = value_ready(warp, operands[i].value, ready);

    gboolean ends_stretch = instruction->effect == GX_EFFECT_BARRIER ||
                            (instruction->effect == GX_EFFECT_BRANCH && instruction->amount >= 1);
    if (ends_stretch)
        ready = later(later(ready, warp->issued), warp->condition);
    if (instruction->step != GX_NOTHING && instruction->amount > 0) {
        warp->issued = later(warp->issued, ready);
        ready =
            extend(self, ready,
                   (Link){.owner = index, .access_step = GX_NOTHING, .amount = instruction->amount},
                   instruction->step);
    }
    if (ends_stretch)
        warp->start = warp->issued = ready;
    if (instruction->effect == GX_EFFECT_TEST)
        warp->condition = ready;
    if (instruction->result >= 0)
        warp->values[instruction->result] = value_ready(
            warp, instruction->effect == GX_EFFECT_UPDATE ? instruction->result : -1, ready);
}

void gx_critical_path_compute(GxCriticalPath *path, int site)
{
    const GxSite *place = GX_SITE_AT(path->code, site);
    for (int i = 0; i < place->n_instructions; i++)
        add_instruction(path, place->first_instruction + i);
}

void gx_critical_path_end_stretch(GxCriticalPath *path)
{
    path->warp->start = later(path->warp->start, path->warp->issued);
}

static Moment last_issued(const GxCriticalPath *self)
{
    Moment last = {0};
    for (guint i = 0; i < self->n_warps; i++)
        last = later(last, self->warps[i].issued);
    return last;
}

void gx_critical_path_join(GxCriticalPath *path)
{
    Moment last = last_issued(path);
    for (guint i = 0; i < path->n_warps; i++)
        path->warps[i].start = path->warps[i].issued = last;
}

static void reset(GxCriticalPath *self)
{
    gsize values = self->code->gimple->values->len;
    memset(self->values, 0, self->n_warps * values * sizeof(Moment));
    for (guint i = 0; i < self->n_warps; i++)
        self->warps[i] = (Warp){.values = &self->values[i * values]};
    g_array_set_size(self->links, 1);
}

double gx_critical_path_end_block(GxCriticalPath *path, GxWorkTotals *totals)
{
    Moment end = last_issued(path);
    for (guint at = end.link; at > 0;) {
        const Link *link = &g_array_index(path->links, Link, at);
        if (link->access_step == GX_NOTHING)
            totals->path_amounts[link->owner] += link->amount;
        else
            totals->sites[link->owner].path[link->access_step] += link->amount;
        at = link->before;
    }
    reset(path);
    return end.time;
}

GxCriticalPath *gx_critical_path_new(const GxCountedCode *code, guint warps)
{
    GxCriticalPath *self = g_new(GxCriticalPath, 1);
    *self = (GxCriticalPath){.code = code,
                             .links = g_array_new(FALSE, FALSE, sizeof(Link)),
                             .values = g_new(Moment, (gsize)warps * code->gimple->values->len + 1),
                             .warps = g_new(Warp, warps),
                             .n_warps = warps};
    reset(self);
    return self;
}

void gx_critical_path_free(GxCriticalPath *path)
{
    g_array_unref(path->links);
    g_free(path->values);
    g_free(path->warps);
    g_free(path);
}

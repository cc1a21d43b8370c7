#include "operations/stencil-common/stencil.h"

/* HALO in the kernels' patch.h. */
#define TUNED_STEPS 8

GxStencil gx_stencil_of(const GxPoint *point)
{
    int dims = (int)point->size.rank;
    gboolean is_wave = gx_output_traits(point->operation)->oscillates;
    double number = gx_point_value(point, point->operation->stability.parameter)->number;
    return (GxStencil){
        .type = point->type,
        .height = dims == 2 ? (gint64)point->size.n[0] : 1,
        .width = (gint64)point->size.n[dims - 1],
        .dims = dims,
        .steps = (gint64)gx_point_value(point, "steps")->number,
        .is_wave = is_wave,
        .number = number,
        .weight = is_wave ? number * number : number,
    };
}

static gsize field_bytes(const GxStencil *stencil)
{
    return (gsize)(stencil->height * stencil->width) * gx_types[stencil->type].size;
}

/* Returns one of the fields in the scratch memory. Each starts at a multiple of 256 bytes, for
 * which the description of `wave` leaves room. */
static void *scratch_field(const GxInvocation *call, const GxStencil *stencil, gsize index)
{
    return (char *)call->scratch + index * ((field_bytes(stencil) + 255) / 256 * 256);
}

static void copy_field(const GxStepper *stepper, const GxStencil *stencil, void *to,
                       const void *from)
{
    if (to && to != from)
        stepper->copy(to, from, field_bytes(stencil), stepper->data);
}

/* Steps a wave one step a pass. Each new field overwrites the one from two steps before. */
static void leapfrog(const GxInvocation *call, const GxStencil *stencil, const GxStepper *stepper)
{
    void *out = call->arrays[1];
    GxStencilPass pass = {call->resumes ? out : call->arrays[0],
                          call->resumes ? call->scratch : call->arrays[0], .steps = 1};
    if (call->resumes && stencil->steps % 2 == 1) {
        pass.now = scratch_field(call, stencil, 1);
        copy_field(stepper, stencil, scratch_field(call, stencil, 1), out);
    }
    for (gint64 left = stencil->steps; left > 0; left--) {
        pass.next = left % 2 == 1 ? out : call->scratch;
        stepper->pass(&pass, stepper->data);
        pass.earlier = pass.now;
        pass.now = pass.next;
    }
    copy_field(stepper, stencil, out, pass.now);
    copy_field(stepper, stencil, call->scratch, pass.earlier);
}

/* Alternates between two sets of fields, so that the last pass writes the first set, which holds
 * the output. */
static void alternate(const GxInvocation *call, const GxStencil *stencil, const GxStepper *stepper)
{
    void *sets[2][2] = {{call->arrays[1]}, {call->scratch}};
    if (stencil->is_wave) {
        sets[0][1] = call->scratch;
        sets[1][0] = scratch_field(call, stencil, 1);
        sets[1][1] = scratch_field(call, stencil, 2);
    }
    gint64 steps = stencil->steps;
    gint64 passes = (steps + stepper->steps_per_pass - 1) / stepper->steps_per_pass;
    passes = call->resumes ? passes + passes % 2 : MAX(passes, 1);

    GxStencilPass pass = {sets[0][0], sets[0][1]};
    if (!call->resumes)
        pass = (GxStencilPass){call->arrays[0], stencil->is_wave ? call->arrays[0] : NULL};
    for (; passes > 0; passes--) {
        pass.next = sets[(passes - 1) % 2][0];
        pass.next_earlier = sets[(passes - 1) % 2][1];
        pass.steps = (int)(steps / passes);
        if (pass.steps > 0) {
            stepper->pass(&pass, stepper->data);
        } else {
            copy_field(stepper, stencil, pass.next, pass.now);
            copy_field(stepper, stencil, pass.next_earlier, pass.earlier);
        }
        steps -= pass.steps;
        pass = (GxStencilPass){pass.next, pass.next_earlier};
    }
}

void gx_stencil_run_steps(const GxInvocation *call, const GxStepper *stepper)
{
    GxStencil stencil = gx_stencil_of(call->point);
    if (stencil.is_wave && stepper->steps_per_pass == 1)
        leapfrog(call, &stencil, stepper);
    else
        alternate(call, &stencil, stepper);
}

typedef struct {
    GxCommandList *list;
    GxStencil stencil;
    GxKernelCall launch;
} Writer;

/* Every kernel takes its fields, then the size and the coefficient; `tuned` also takes the number
 * of steps. */
static void write_pass(const GxStencilPass *pass, gpointer data)
{
    Writer *writer = data;
    GxKernelValue *argument = writer->launch.arguments;
    const void *fields[] = {pass->now, pass->earlier, pass->next, pass->next_earlier};
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        if (fields[i])
            *argument++ = (GxKernelValue){fields[i]};
    *argument++ = (GxKernelValue){.i32 = (int)writer->stencil.height};
    *argument++ = (GxKernelValue){.i32 = (int)writer->stencil.width};
    *argument++ = gx_kernel_real(writer->stencil.type, writer->stencil.number);
    *argument = (GxKernelValue){.i32 = pass->steps};
    gx_command_list_launch(writer->list, &writer->launch);
}

static void write_copy(void *to, const void *from, gsize bytes, gpointer data)
{
    gx_command_list_copy(((Writer *)data)->list, to, from, bytes, GX_COPY_ON_DEVICE);
}

void gx_stencil_write_commands(GxCommandList *list, const GxInvocation *call)
{
    const GxPoint *point = call->point;
    Writer writer = {list, gx_stencil_of(point), gx_command_list_default_call(list)};
    gboolean is_tuned = gx_point_runs_like(point, "tuned");
    if (is_tuned)
        writer.launch.entry = point->variant->entries[0];
    if (gx_point_runs_like(point, "tiled"))
        writer.launch.shared_bytes = (point->block.n[0] + 2) *
                                     (writer.stencil.dims == 2 ? point->block.n[1] + 2 : 1) *
                                     gx_types[point->type].size;
    gx_stencil_run_steps(call,
                         &(GxStepper){is_tuned ? TUNED_STEPS : 1, write_pass, write_copy, &writer});
}

void gx_stencil_generate(const GxPoint *point, void *elements,
                         double (*value)(double x, double y, double stretch))
{
    GxStencil stencil = gx_stencil_of(point);
    double height = (double)stencil.height, width = (double)stencil.width;
    double stretch = stencil.dims == 2 ? width / height : 0;
#pragma omp parallel for collapse(2) if (height * width > 1 << 16)
    for (gint64 y = 0; y < stencil.height; y++)
        for (gint64 x = 0; x < stencil.width; x++)
            gx_type_store(stencil.type, elements, y * stencil.width + x,
                          value(((double)x + 0.5) / width, ((double)y + 0.5) / height, stretch));
}

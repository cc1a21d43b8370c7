/* Measures each kind of instruction, with kernels/calibration/instructions.cu. */
#include "common/device/warp.h"
#include "common/util/format.h"
#include "worker/calibrate/measurements.h"

/* How a kind's kernels are written. */
typedef struct {
    int instructions; /* of this kind, in a round */
    /* Each is followed by a multiply-add that keeps the values in range. Its cost is taken off. */
    gboolean is_scaled;
} Round;

static const Round rounds[GX_N_INSTRUCTION_KINDS] = {
    [GX_INSTRUCTION_INTEGER] = {256},       [GX_INSTRUCTION_INTEGER_MULTIPLY] = {256},
    [GX_INSTRUCTION_INTEGER_DIVIDE] = {16}, [GX_INSTRUCTION_INTEGER_DIVIDE64] = {16},
    [GX_INSTRUCTION_CONVERT] = {128},       [GX_INSTRUCTION_SPECIAL] = {128},
    [GX_INSTRUCTION_F32] = {256},           [GX_INSTRUCTION_F32_DIVIDE] = {32},
    [GX_INSTRUCTION_F32_SQRT] = {32},       [GX_INSTRUCTION_F32_EXP] = {32},
    [GX_INSTRUCTION_F32_LOG] = {16, TRUE},  [GX_INSTRUCTION_F32_SIN] = {8, TRUE},
    [GX_INSTRUCTION_F32_TAN] = {8, TRUE},   [GX_INSTRUCTION_F32_TANH] = {16, TRUE},
    [GX_INSTRUCTION_F32_POW] = {8, TRUE},   [GX_INSTRUCTION_F64] = {256},
    [GX_INSTRUCTION_F64_CONVERT] = {128},   [GX_INSTRUCTION_F64_DIVIDE] = {16},
    [GX_INSTRUCTION_F64_SQRT] = {16},       [GX_INSTRUCTION_F64_EXP] = {8},
    [GX_INSTRUCTION_F64_LOG] = {8, TRUE},   [GX_INSTRUCTION_F64_SIN] = {8, TRUE},
    [GX_INSTRUCTION_F64_TAN] = {8, TRUE},   [GX_INSTRUCTION_F64_TANH] = {8, TRUE},
    [GX_INSTRUCTION_F64_POW] = {4, TRUE},
};

/* The instructions in a round of `issue_rate`, with those of its loop. */
#define ISSUED 259
/* The instructions in a round of `loop` beside its branch, and those that the branch waits for. */
#define BESIDE_BRANCH 3
#define BEFORE_BRANCH 2

static void measure_kind(GxMicroBenchmark *self, GxInstructionKind kind)
{
    double *cycles = self->rates.instruction_cycles,
           *latency = self->rates.instruction_latency_cycles;
    g_autofree char *name = g_strdelimit(g_strdup(gx_instruction_kinds[kind].name), "-", '_');
    GxText rate_kernel = gx_text("%s_rate", name), latency_kernel = gx_text("%s_latency", name);
    int steps = rounds[kind].instructions;
    cycles[kind] = gx_probe_rate_cycles(self, (GxProbe){rate_kernel.text, .first = 1}, steps);
    latency[kind] =
        gx_probe_latency_cycles(self, (GxProbe){latency_kernel.text, .first = 1}, steps, GX_WARP);
    if (rounds[kind].is_scaled) {
        int plain = gx_instruction_kinds[kind].is_f64 ? GX_INSTRUCTION_F64 : GX_INSTRUCTION_F32;
        cycles[kind] -= cycles[plain];
        latency[kind] -= latency[plain];
    }
}

/* A branch cannot run alone, so it gets what is left of the time of a short loop. */
static void measure_branch(GxMicroBenchmark *self)
{
    GxCardRates *rates = &self->rates;
    GxProbe loop = {"loop", .first = 1};
    double integer_latency = rates->instruction_latency_cycles[GX_INSTRUCTION_INTEGER];
    double cycles = gx_probe_rate_cycles(self, loop, 1) - BESIDE_BRANCH * rates->issue_cycles;
    double latency =
        gx_probe_latency_cycles(self, loop, 1, GX_WARP) - BEFORE_BRANCH * integer_latency;
    rates->instruction_cycles[GX_INSTRUCTION_BRANCH] = MAX(cycles, rates->issue_cycles);
    rates->instruction_latency_cycles[GX_INSTRUCTION_BRANCH] = MAX(latency, integer_latency);
}

void gx_measure_arithmetic(GxMicroBenchmark *self)
{
    for (int kind = 0; kind < GX_N_INSTRUCTION_KINDS; kind++)
        if (kind != GX_INSTRUCTION_BRANCH)
            measure_kind(self, kind);
    /* Where an SM has enough float units, floats alone keep the schedulers busiest. */
    double mixed = gx_probe_rate_cycles(self, (GxProbe){"issue_rate", .first = 1}, ISSUED);
    self->rates.issue_cycles = MIN(mixed, self->rates.instruction_cycles[GX_INSTRUCTION_F32]);
    measure_branch(self);
}

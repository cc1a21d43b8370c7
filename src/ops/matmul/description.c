#include "core/operation.h"

#include <glib/gi18n.h>

static const GxVariant variants[] = {
    {.name = "cpu",
     .label = N_("one core"),
     .summary = N_("The textbook triple loop on one core"),
     .is_default = TRUE},
    {.name = "cpu-parallel",
     .label = N_("all cores"),
     .summary = N_("Every core, with cache tiles and vector instructions")},
    {.name = "cpu-library",
     .label = "OpenBLAS",
     .summary = N_("OpenBLAS on every core"),
     .is_default = TRUE},
    {.name = "naive",
     .summary = N_("One thread computes one element"),
     .kind = GX_VARIANT_KERNEL,
     .is_default = TRUE,
     .source = "1-naive.cu",
     .block = {2, {16, 16}}},
    {.name = "tiled",
     .summary = N_("A block shares tiles in shared memory"),
     .kind = GX_VARIANT_KERNEL,
     .is_default = TRUE,
     .source = "2-tiled.cu",
     .block = {2, {16, 16}},
     .block_rule = GX_BLOCK_SQUARE},
    {.name = "tuned",
     .summary = N_("Register tiles, vector loads and double buffering"),
     .kind = GX_VARIANT_KERNEL,
     .is_default = TRUE,
     .source = "3-tuned.cu",
     .block = {2, {16, 16}},
     .block_rule = GX_BLOCK_FIXED,
     .per_thread = {"8", "8"},
     .run = 4},
    {.name = "library",
     .label = "cuBLAS",
     .summary = N_("NVIDIA’s cuBLAS, in full precision"),
     .kind = GX_VARIANT_LIBRARY,
     .is_default = TRUE},
    {0},
};

static const GxArraySpec arrays[] = {
    {"a", FALSE, {"m", "k"}},
    {"b", FALSE, {"k", "n"}},
    {"out", TRUE, {"m", "n"}},
    {0},
};

static const GxArgument arguments[] = {
    {"a"}, {"b"}, {"out"}, {"m", GX_ARGUMENT_INT}, {"n", GX_ARGUMENT_INT}, {"k", GX_ARGUMENT_INT},
    {0},
};

const GxOperation gx_matmul_operation = {
    .name = "matmul",
    .title = N_("Matrix multiplication"),
    .summary = N_("out = a @ b. Each value is used many times, so arithmetic can set the pace."),
    .axes = {"m", "n", "k"},
    .size_label = N_("Side of the matrices"),
    .size_hint = N_("Give one side for square matrices, or MxNxK for M × K times K × N."),
    .default_size = "16..4096",
    .parameters = (const GxParameter[]){GX_REPEAT_PARAMETER, {0}},
    .arrays = arrays,
    .entry = "matmul",
    .arguments = arguments,
    .variants = variants,
    .bytes = "(m * k + k * n + m * n) * s",
    .flops = "2 * m * n * k",
    .look = GX_LOOK_VALUES,
};

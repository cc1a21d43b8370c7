/* The sizes, arrays, parameters and variants of `transpose`, as data. */
#include "common/operation/operation.h"

static const GxVariant variants[] = {
    {GX_ONE_CORE, .summary = N_("The textbook double loop on one core")},
    {GX_ALL_CORES, .summary = N_("Every core, with cache tiles and vector instructions"),
     .is_opt_in = TRUE},
    {.name = "cpu-library",
     .label = "OpenBLAS",
     .summary = N_("OpenBLAS (omatcopy), which uses one core"),
     .is_opt_in = TRUE},
    {GX_KERNEL("naive", "1-naive.cu"), .summary = N_("One thread moves one element"),
     .block = {2, {32, 8}}},
    {GX_KERNEL("tiled", "2-tiled.cu"), .summary = N_("A block turns a tile in shared memory"),
     .block = {2, {32, 8}}, .block_rule = GX_BLOCK_FIXED, .per_thread = {"1", "4"},
     .contiguous = 1},
    {GX_KERNEL("padded", "3-padded.cu"),
     .summary = N_("One more column ends the tile’s bank conflicts"), .block = {2, {32, 8}},
     .block_rule = GX_BLOCK_FIXED, .per_thread = {"1", "4"}, .contiguous = 1},
    {GX_KERNEL("tuned", "4-tuned.cu"), .summary = N_("Larger tiles, moved 16 bytes at a time"),
     .block = {2, {8, 32}}, .block_rule = GX_BLOCK_FIXED, .per_thread = {"8", "2"},
     .contiguous = 1},
    {.name = "library",
     .label = "cuBLAS",
     .summary = N_("NVIDIA’s cuBLAS (geam)"),
     .kind = GX_VARIANT_LIBRARY},
    {0},
};

static const GxArraySpec arrays[] = {
    {"a", FALSE, {"rows", "columns"}},
    {"out", TRUE, {"columns", "rows"}},
    {0},
};

static const GxArgument arguments[] = {
    {"a"}, {"out"}, {"rows", GX_ARGUMENT_INT}, {"columns", GX_ARGUMENT_INT}, {0},
};

static const GxDemo demos[] = {
    {"blocks", N_("The best shape for a block"), "blocks",
     "variant=naive size=2048 block=4..64x1..16"},
    {0},
};

const GxOperation gx_transpose_operation = {
    .name = "transpose",
    .title = N_("Matrix transpose"),
    .summary = N_("out = a.T. Rows become columns, so reading and writing want opposite orders."),
    .axes = {"rows", "columns"},
    .size_label = N_("Side of the matrix"),
    .size_hint = N_("Give one side for a square matrix, or the input’s ROWSxCOLUMNS."),
    .default_size = "32..4096",
    .types = GX_TYPES_WITH_INTEGERS,
    .parameters = (const GxParameter[]){GX_REPEAT_PARAMETER, {0}},
    .arrays = arrays,
    .entry = "transpose",
    .arguments = arguments,
    .variants = variants,
    .bytes = "2 * rows * columns * s",
    .output_kind = GX_OUTPUT_VALUES,
    .demos = demos,
};

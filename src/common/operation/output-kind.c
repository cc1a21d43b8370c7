#include "common/operation/output-kind.h"

#define FULL GX_SHOWN_OUTPUT_SIDE

/* clang-format off */
const GxOutputTraits gx_output_kinds[GX_N_OUTPUT_KINDS] = {
    [GX_OUTPUT_VALUES] = {.best_side = 1, .preview_side = 320},
    [GX_OUTPUT_FUNCTION] = {.best_side = 1e18, .is_curve = TRUE, .is_default_view = TRUE},
    [GX_OUTPUT_NUMBER] = {.best_side = 16384, .preview_side = FULL, .is_scalar = TRUE,
                          .is_default_view = TRUE},
    [GX_OUTPUT_COUNTS] = {.best_side = 4096, .preview_side = FULL, .is_default_view = TRUE},
    [GX_OUTPUT_SPECTRUM] = {.best_side = 256, .preview_side = FULL, .is_default_view = TRUE},
    [GX_OUTPUT_PICTURE] = {.best_side = 512, .preview_side = FULL, .is_image = TRUE,
                           .is_default_view = TRUE, .needs_room = TRUE},
    [GX_OUTPUT_TEMPERATURE] = {.best_side = 128, .preview_side = 768, .evolves = TRUE,
                               .is_default_view = TRUE, .needs_room = TRUE},
    [GX_OUTPUT_DISPLACEMENT] = {.best_side = 256, .preview_side = 768, .evolves = TRUE,
                                .oscillates = TRUE, .is_default_view = TRUE, .needs_room = TRUE},
    [GX_OUTPUT_CELLS] = {.best_side = 256, .preview_side = FULL, .is_image = TRUE,
                         .contains_input = TRUE, .is_default_view = TRUE, .needs_room = TRUE},
    [GX_OUTPUT_ESCAPE] = {.best_side = 512, .preview_side = FULL, .zoom_recomputes = TRUE,
                          .is_default_view = TRUE, .needs_room = TRUE},
};
/* clang-format on */

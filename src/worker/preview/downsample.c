#include "worker/preview/downsample.h"

#include "worker/execute/arrays.h"

GxPreview *gx_downsample(const GxPoint *point, guint array, const void *elements,
                         const GxDownsampleOptions *options)
{
    const GxOutputTraits *traits = gx_output_traits(point->operation);
    GxType type = gx_point_array_type(point, array);
    return gx_array_preview_new(
        &(GxPreviewedArray){.elements = elements,
                            .index = array,
                            .type = type,
                            .shape = gx_point_array_shape(point, array),
                            .is_picture = point->operation->arrays[array].has_channels,
                            .is_image = traits->is_image,
                            .evolves = traits->evolves,
                            .has_poison = type == GX_TYPE_I32 && !point->operation->works_in_place,
                            .poison = (gint32)gx_poison_word(type, array)},
        options);
}

/* Describes the arguments of a snapshot's launch. */
#pragma once

#include "cudart/inspect/snapshot-question.h"

/* Sends "arguments", whose member of that name lists each one's `name`, `declared` and `value`. An
 * array also has a `preview`, whose data is the blob with the index `blob`. The question has
 * `width`, `height` and `columns` for the previews. */
gboolean gx_launch_arguments_describe(GxSnapshotQuestion *question, GError **error);

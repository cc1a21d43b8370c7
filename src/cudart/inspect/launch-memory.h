/* Gives the tracer or the counter the memory of a snapshot's launch, where it really is. */
#pragma once

#include "cudart/inspect/snapshot-question.h"
#include "engine/backend/backend.h"
#include "engine/tracer/memory/memory-map.h"

/* Copies the program's device variables into the module that `backend` has loaded as `program`. The
 * question's `variables` has each one's symbol. Adds to the map those variables, and the
 * allocations that the launch can reach from them or from its arguments. */
gboolean gx_launch_memory_add(const GxSnapshotQuestion *question, GxBackend *backend,
                              GxProgram *program, GxMemoryMap *map, GError **error);

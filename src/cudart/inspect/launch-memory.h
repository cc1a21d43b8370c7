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

/* After a trace, adds the allocation's line and the cure to each finding on an allocation that
 * nothing had written. `arrays` gets a member for each such array, which says whether its values
 * are known to change the launch's results. */
void gx_launch_memory_explain_unwritten(const GxSnapshotQuestion *question, const GxMemoryMap *map,
                                        JsonObject *arrays);

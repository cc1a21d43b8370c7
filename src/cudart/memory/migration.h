/* Logs the moves of managed memory between the host and a GPU, for the timeline. An allocation
 * moves as a whole. The host's reads are not seen, and its writes only by a sample. */
#pragma once

#include "cudart/memory/allocations.h"
#include "cudart/streams/stream.h"

/* Logs the move that a kernel's first use would cause, if the host has the memory. */
void gx_migration_before_kernel(GxAllocation *allocation, const GxStream *stream);

/* Logs a prefetch of so many of its bytes. */
void gx_migration_prefetch(GxAllocation *allocation, gsize bytes, gboolean to_device,
                           const GxStream *stream);

/* Notes that a GPU has written the allocation, which must be open. */
void gx_migration_note_device_write(GxAllocation *allocation);

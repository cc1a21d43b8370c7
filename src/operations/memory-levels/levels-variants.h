/* How much work the variants of `memory-levels` do, for both its description and its code. */
#pragma once

/* The loads in one chase. They are odd numbers, so that no chase of a power of two ends where it
 * began. */
#define GX_GPU_CHASE_STEPS 262145
#define GX_CPU_CHASE_STEPS 131073

/* The CPU reads at least this many bytes, in whole laps of the working set. */
#define GX_CPU_SWEEP_BYTES 268435456

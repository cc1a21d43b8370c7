/* Old CUDA code relies on a warp's lanes running each statement together, and declares the memory
 * that they share `volatile`. The emulator runs one thread at a time, so in such code it has them
 * take turns:
 *
 *     v[i] += v[i + 16];     becomes     v[i] += gx_after_turn(7, v[i + 16]), gx_take_turn(8);
 *
 * All lanes then read before any writes, and all have written before any goes on. They also meet
 * again after an `if` that has such a statement. A loop that uses volatile memory may be waiting
 * for another thread, so it takes a turn in each iteration.
 *
 * Types are not known here. What counts is the word `volatile`, and the names declared with it. */
#pragma once

#include "runner/exec/build/marked-declarations.h"
#include "runner/exec/build/source-edits.h"

/* Rewrites the user's device functions among `marked`. */
void gx_rewrite_volatile(GxEdits *edits, const GArray *marked);

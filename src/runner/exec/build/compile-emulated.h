/* Compiles one of a program's source files for the emulator: g++ preprocesses it with the prelude
 * and our CUDA headers, the token rewriter turns it into C++, and g++ compiles that. */
#pragma once

#include "common/device/device.h"
#include "common/exec/exec-job.h"
#include "engine/compile/compiler-interface.h"

/* Returns g++ with the options for programs, or NULL if it is missing. It lasts as long as the
 * process. */
const GxCompiler *gx_program_compiler(GError **error);

/* Returns the object file of the job's source `index`, from the cache if possible; or NULL. */
GxCompileResult *gx_compile_emulated(const GxExecJob *job, guint index, const GxDevice *device,
                                     GCancellable *cancellable, GError **error);

/* Compiles the variant of a point, whether it is built in, a formula or a user's file. */
#pragma once

#include "common/device/device.h"
#include "engine/operation/compiled-code.h"
#include "runner/cu-file/translation-unit.h"

/* Returns the compiled code, which the caller frees, or NULL with an error. The point's variant
 * must have a source. Any thread may call this. */
GxCompiledCode *gx_build_point(const GxPoint *point, const GxJob *job, GxCompileMode mode,
                               GCancellable *cancellable, GError **error);

/* A job's .cu file, preprocessed for one compiler, with its kernels chosen. */
typedef struct {
    GxUnit *unit;
    GStrv defines;
    GStrv entries;          /* the C++ names of the kernels to be launched */
    GxSignature *signature; /* of the first entry */
} GxParsedFile;

void gx_parsed_file_clear(GxParsedFile *parsed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxParsedFile, gx_parsed_file_clear)

/* Reads the job's file for the compiler `target`, before the job has a plan. On failure, the
 * members that were filled in until then stay valid. The caller clears `parsed` either way. */
gboolean gx_parsed_file_open_for_job(GxParsedFile *parsed, const GxJob *job,
                                     const GxCompiler *target, GCancellable *cancellable,
                                     GError **error);

/* Returns the first device that the job names, or the default device if there is no such device. */
const GxDevice *gx_build_first_device(const GxJob *job);

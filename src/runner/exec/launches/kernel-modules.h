/* Compiles a program's kernels for the counter or for the tracer, without their host code. Starting
 * g++ costs more than most kernels do, so a module has all the kernels of its source that are known
 * or expected at the time. Any thread may call these functions. */
#pragma once

#include "common/device/device.h"
#include "common/exec/exec-job.h"
#include "engine/compile/compiler-interface.h"
#include "runner/exec/launches/launch-sample.h"

typedef struct GxKernelModules GxKernelModules;

/* `mode` is GX_COMPILE_COUNT or GX_COMPILE_TRACE. The job and `cancellable` must outlive the
 * result. */
GxKernelModules *gx_kernel_modules_new(const GxExecJob *job, GxCompileMode mode,
                                       GCancellable *cancellable);
void gx_kernel_modules_free(GxKernelModules *self);

/* Starts to compile, on another thread, the kernels that the first source with any seems to
 * launch. */
void gx_kernel_modules_prepare(GxKernelModules *self);

/* Notes that this sample's kernel will be needed. It returns at once. */
void gx_kernel_modules_expect(GxKernelModules *self, const GxLaunchSample *sample);

/* About the processor time that one module takes to compile. */
#define GX_MODULE_MS 350

/* Returns how many times g++ has been asked for a module. */
guint gx_kernel_modules_count(GxKernelModules *self);

/* Returns whether the sample's kernel has been compiled, or has failed to. */
gboolean gx_kernel_modules_has(GxKernelModules *self, const GxLaunchSample *sample);

/* Returns a new question of this type for the sample's snapshot, with the module, the kernel's
 * `entry` and the module's `variables`; for the tracer, with the `signature` too. Returns NULL,
 * with whole sentences, if the kernel cannot be compiled. */
GxMessage *gx_kernel_modules_new_question(GxKernelModules *self, const GxLaunchSample *sample,
                                          const char *type, GError **error);

/* Compiles the sample's kernel with NVRTC for the card, and adds its registers and memory to
 * `object`, as in the reply "resources". */
gboolean gx_kernel_modules_write_resources(GxKernelModules *self, const GxLaunchSample *sample,
                                           const GxDevice *device, JsonObject *object,
                                           GError **error);

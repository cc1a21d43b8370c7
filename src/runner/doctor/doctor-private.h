/* Between doctor.c, which has the computer's own parts, and doctor-cuda.c, which has NVIDIA's. */
#pragma once

#include "common/device/device.h"
#include "runner/doctor/doctor.h"
#include "runner/doctor/smoke-test.h"

typedef struct {
    GxDoctorReport *report;
    GStrvBuilder *ready;
    GxWorkerPool *pool;
    GCancellable *cancellable;
} GxDoctor;

/* GX_ERROR_UNAVAILABLE makes the check missing, and any other error broken. Takes `command`, which
 * may be NULL. */
void gx_doctor_fail(GxDoctorItem *item, const GError *error, const char *cost, char *command);

/* Tries a kernel on the check's device, which is then ready or broken. */
void gx_doctor_try_kernel(GxDoctor *doctor, GxDoctorItem *item);

/* Tries a variant that calls a library. Takes `command`, for installing it. */
gboolean gx_doctor_try_library(GxDoctor *doctor, GxDoctorItem *item, const GxSmokeTest *test,
                               char *command);

void gx_doctor_check_nvml(GxDoctorReport *report);
void gx_doctor_check_gpu(GxDoctor *doctor, const GxDevice *device);

/* With no GPU, NVRTC serves only for a kernel's registers and PTX. */
void gx_doctor_check_listings(GxDoctor *doctor, const GxDevice *emulator);

/* The doctor's checks of NVIDIA's driver, GPUs and libraries. Each adds its items to the report. */
#pragma once

#include "common/device/device.h"
#include "runner/doctor/smoke-test.h"

/* A missing driver counts as an error only if the machine has an NVIDIA card. */
void gx_doctor_check_driver(GxDoctorReport *report, gboolean has_card);
void gx_doctor_check_nvml(GxDoctorReport *report);

/* Checks the GPU, and NVRTC, cuBLAS and cuFFT for it. */
void gx_doctor_check_gpu(GxDoctor *doctor, const GxDevice *device);

/* Checks NVRTC on a machine with no GPU, where it only shows a kernel's registers and PTX. */
void gx_doctor_check_listings(GxDoctor *doctor, const GxDevice *emulator);

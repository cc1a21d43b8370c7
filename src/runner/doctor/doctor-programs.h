/* The doctor's checks of what `gpu-explorer exec` needs. */
#pragma once

#include "common/device/doctor-report.h"

/* Adds the items for the loader and for Landlock, as parts of the device `emulator`. */
void gx_doctor_check_programs(GxDoctorReport *report, const char *emulator);

/* Adds the item for nvcc, as a part of the device `gpu`. */
void gx_doctor_check_nvcc(GxDoctorReport *report, const char *gpu);

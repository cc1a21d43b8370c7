/* Imitates computers with various drivers and libraries, from the mocks and from real releases of
 * NVRTC, and runs `doctor` on them. */
#pragma once

#include "common/device/doctor-report.h"
#include "support/helpers.h"

/* Calls test_init(), and hides the user's home folder and installed packages from the test. */
void test_doctor_init(int *argc, char ***argv);

/* Returns the folder that holds a library, by a name that use_libraries() takes. The caller frees
 * it. */
char *library_folder(const char *name);

/* Makes the next runner find only these libraries (names with spaces between them), in this order,
 * and no programs. mocks/scenario.h describes `scenario`. "nvrtc-11", "nvrtc-12" and "nvrtc-13" are
 * the real libraries; if one has not been fetched, this marks the case as skipped and returns
 * FALSE. */
gboolean use_libraries(const char *scenario, const char *libraries);

/* Restores the PATH that use_libraries() hid. */
void restore_programs(void);

/* Returns the runner's answer to a `doctor` request. The caller frees it. */
GxDoctorReport *run_doctor(void);

/* Returns the check of this part, or NULL. `device` is NULL for a part that belongs to no
 * device. */
const GxDoctorItem *find_check(const GxDoctorReport *checkup, const char *part, const char *device);

/* Asserts that the check is in this state and has `words` in one of its texts, and returns it. */
const GxDoctorItem *assert_check(const GxDoctorReport *checkup, const char *part,
                                 const char *device, GxDoctorState state, const char *words);

void assert_ready(const GxDoctorReport *checkup, const char *ids);

void assert_result(const GxReport *report, guint index, GxStatus status, const char *words);

GxReport *run(const char *line);

/* Asserts that a small vector-add on the device has this status, and `words` (or NULL) in its
 * message. */
void assert_adds(const char *device, GxStatus status, const char *words);

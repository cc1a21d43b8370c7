/* Other people's computers, put together from stand-ins and real NVRTCs, and `doctor` on them. */
#pragma once

#include "core/checkup.h"
#include "support/helpers.h"

/* test_init(), and a home, a cache and a folder for packages that are the test's own. */
void test_doctor_init(int *argc, char ***argv);

/* Of a library, by a name that equip() takes. */
char *folder_of(const char *name);

/* Has the next runner find these libraries, in this order, and no programs. "nvrtc-11", "-12" and
 * "-13" are the real ones; where one is missing, it marks the test as skipped and gives FALSE. */
gboolean equip(const char *scenario, const char *libraries);

/* Gives back the programs that equip() hid. */
void restore_programs(void);

GxCheckup *examine(void);

const GxCheck *find(const GxCheckup *checkup, const char *part, const char *device);

/* The check must be in that state, and have the words in one of its texts. */
const GxCheck *expect(const GxCheckup *checkup, const char *part, const char *device,
                      GxCheckState state, const char *words);

void assert_ready(const GxCheckup *checkup, const char *ids);

void assert_result(const GxReport *report, guint index, GxStatus status, const char *words);

GxReport *run(const char *line);

/* That a small vector-add on the device ends so. */
void assert_adds(const char *device, GxStatus status, const char *words);

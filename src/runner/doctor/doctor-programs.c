#include "runner/doctor/doctor-programs.h"

#include "common/util/resources.h"
#include "runner/exec/build/nvcc.h"
#include "runner/exec/confine/landlock.h"
#include "runner/exec/process/supervisor.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/wait.h>

/* Without a runner to talk to, a working loader exits with this status. */
#define LOADER_REFUSES 2

static void check_loader(GxDoctorItem *item)
{
    item->path = gx_path_beside_program(GX_LOADER_NAME);
    g_autoptr(GError) error = NULL;
    g_autofree char *printed = NULL;
    int status = 0;
    if (g_spawn_sync(NULL, (char *[]){item->path, NULL}, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL,
                     NULL, NULL, &printed, &status, &error) &&
        WIFEXITED(status) && WEXITSTATUS(status) == LOADER_REFUSES) {
        item->found = g_strdup(_("Runs whole programs on the emulator."));
        return;
    }
    item->state = error ? GX_DOCTOR_MISSING : GX_DOCTOR_BROKEN;
    item->found = g_strdup(error ? error->message : g_strstrip(printed));
    item->cost = g_strdup(_("Whole programs cannot run on the emulator."));
    item->advice = g_strdup(_("Install GPU Explorer again. The loader belongs beside the runner."));
}

static void check_landlock(GxDoctorItem *item)
{
    int version = gx_landlock_version();
    if (version > 0) {
        item->version = g_strdup_printf("%d", version);
        item->found = g_strdup(_("Whole programs are confined."));
        return;
    }
    item->state = GX_DOCTOR_MISSING;
    item->found = g_strdup(g_strerror(errno));
    item->cost = g_strdup(_("Whole programs run only with --unconfined."));
    item->advice = g_strdup(_("Use Linux 5.13 or later with Landlock turned on, and a container "
                              "that allows it."));
}

void gx_doctor_check_programs(GxDoctorReport *report, const char *emulator)
{
    check_loader(gx_doctor_report_add(report, "loader", _("Loader"), emulator));
    check_landlock(gx_doctor_report_add(report, "landlock", "Landlock", emulator));
}

void gx_doctor_check_nvcc(GxDoctorReport *report, const char *gpu)
{
    GxDoctorItem *item = gx_doctor_report_add(report, "nvcc", "nvcc", gpu);
    g_autoptr(GError) error = NULL;
    item->path = gx_nvcc_find(&error);
    item->state = item->path ? GX_DOCTOR_OK : GX_DOCTOR_ABSENT;
    item->found = g_strdup(item->path ? _("Builds whole programs for this GPU.") : error->message);
}

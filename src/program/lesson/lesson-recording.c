#include "program/lesson/lesson-recording.h"

#include "common/job/job-input-paths.h"
#include "common/result/report-formats.h"
#include "common/util/error.h"
#include "common/util/file.h"
#include "config.h"
#include "program/experiment/portable-json.h"
#include "program/files/text-encoding.h"

#include <glib/gi18n.h>

#define KIND "lesson-recording"
#define MAX_FILE_BYTES ((gsize)256 << 20)

GxLessonRecording *gx_lesson_recording_new(GxMachine *machine, const char *device)
{
    GxLessonRecording recording = {
        gx_machine_ref(machine), g_strdup(device),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)gx_report_unref)};
    return g_memdup2(&recording, sizeof recording);
}

void gx_lesson_recording_free(GxLessonRecording *self)
{
    gx_machine_unref(self->machine);
    g_free(self->device);
    g_hash_table_unref(self->runs);
    g_free(self);
}

char *gx_lesson_recording_path(const GxLesson *lesson)
{
    gsize cut =
        gx_file_has_extension(lesson->path, GX_LESSON_EXTENSION) ? strlen(GX_LESSON_EXTENSION) : 0;
    return g_strdup_printf("%.*s" GX_RECORDING_EXTENSION, (int)(strlen(lesson->path) - cut),
                           lesson->path);
}

/* Returns a checksum of the input files of the step that has this command. Returns NULL if any of
 * them is missing, as it may be on a student's computer. */
static char *checksum_inputs(const GxLesson *lesson, const char *command)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    const GxJob *job = NULL;
    GX_FOR_PTRS (const GxStep, step, lesson->steps)
        if (g_strcmp0(step->command, command) == 0)
            job = step->options.job;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (job)
        gx_job_add_input_paths(job, paths);
    GX_FOR_PTRS (const char, path, paths) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
        if (!file)
            return NULL;
        g_checksum_update(sum, (guchar *)g_mapped_file_get_contents(file),
                          (gssize)g_mapped_file_get_length(file));
    }
    return g_strdup(g_checksum_get_string(sum));
}

static GxLessonRecording *from_json(JsonObject *document, const GxLesson *lesson, GError **error)
{
    if (!gx_json_check_format(document, error))
        return NULL;
    if (!g_str_equal(gx_json_string(document, "kind", ""), KIND))
        return gx_refuse_null(error, _("This is not the recording of a lesson."));
    const char *device = gx_json_string(document, "device", "");
    g_autoptr(GxMachine) machine = gx_machine_from_json(gx_json_object(document, "machine"), error);
    if (!machine || !gx_machine_device(machine, device, error))
        return NULL;

    g_autoptr(GxLessonRecording) self = gx_lesson_recording_new(machine, device);
    for (guint i = 0; i < gx_json_length(document, "runs"); i++) {
        JsonObject *run = gx_json_object_at(document, "runs", i);
        GxReport *report = gx_report_from_json(run, error);
        if (!report) {
            g_prefix_error(error, _("Run %u: "), i + 1);
            return NULL;
        }
        const char *command = gx_json_string(run, "command", "");
        g_autofree char *sum = checksum_inputs(lesson, command);
        /* A run whose input files have changed since is dropped. */
        if (sum && !g_str_equal(sum, gx_json_string(run, "inputs_sha256", sum)))
            gx_report_unref(report);
        else
            g_hash_table_replace(self->runs, g_strdup(command), report);
    }
    return g_steal_pointer(&self);
}

GxLessonRecording *gx_lesson_recording_load(const GxLesson *lesson, GError **error)
{
    g_autofree char *path = lesson->path ? gx_lesson_recording_path(lesson) : NULL;
    g_autoptr(GBytes) file = path && g_file_test(path, G_FILE_TEST_EXISTS)
                                 ? gx_file_read(path, MAX_FILE_BYTES, error)
                                 : NULL;
    if (!file)
        return NULL;
    g_autofree char *text = gx_encoding_decode(file, NULL, error);
    g_autoptr(JsonObject) document = text ? gx_json_parse(text, strlen(text), error) : NULL;
    GxLessonRecording *self = document ? from_json(document, lesson, error) : NULL;
    if (!self)
        gx_file_prefix_error(path, error);
    return self;
}

gboolean gx_lesson_recording_save(const GxLessonRecording *self, const GxLesson *lesson,
                                  GError **error)
{
    g_autoptr(JsonObject) document = gx_json_new_document();
    gx_json_set_string(document, "kind", KIND);
    gx_json_set_string(document, "version", GX_VERSION);
    gx_json_set_string(document, "device", self->device);
    gx_machine_write_anonymously(self->machine, gx_json_add_object(document, "machine"));
    JsonArray *runs = gx_json_add_array(document, "runs");
    g_autofree const char **commands = gx_job_keys(self->runs);
    for (const char **command = commands; *command; command++) {
        JsonObject *run = gx_report_to_json(g_hash_table_lookup(self->runs, *command), TRUE);
        gx_json_set_string(run, "command", *command);
        g_autofree char *sum = checksum_inputs(lesson, *command);
        gx_json_set_string(run, "inputs_sha256", sum);
        json_array_add_object_element(runs, run);
    }
    /* All code is embedded, to be compared with the lesson's. Whoever has the lesson has it
     * already. */
    gx_portable_prepare(document, GX_EMBED_ALL);
    g_autofree char *path = gx_lesson_recording_path(lesson), *text = gx_json_print(document, TRUE);
    return gx_file_write(path, text, strlen(text), error);
}

void gx_lesson_recording_add(GxLessonRecording *self, const GxStep *step, GxReport *report)
{
    g_hash_table_replace(self->runs, g_strdup(step->command), gx_report_ref(report));
}

GxReport *gx_lesson_recording_find(const GxLessonRecording *self, const GxStep *step)
{
    GxReport *report = self ? g_hash_table_lookup(self->runs, step->command) : NULL;
    return report && gx_job_tables_are_equal(report->job->code, step->options.job->code) ? report
                                                                                         : NULL;
}

gboolean gx_lesson_recording_has_gpu(const GxLessonRecording *self)
{
    return self && gx_machine_device(self->machine, self->device, NULL)->kind == GX_DEVICE_CUDA;
}

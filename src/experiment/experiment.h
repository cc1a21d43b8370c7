/* What a page shows, as it is saved: the settings, the code, the results and the view of them.
 * docs/formats.md describes the file. */
#pragma once

#include "chart/export.h"
#include "core/report.h"

#define GX_EXPERIMENT_EXTENSION ".gpux"

/* What an inspection is about, as its options say it. 0 asks for the default. */
typedef struct {
    int launch, line, layer, registers;
    gboolean full;
} GxPart;

typedef struct {
    GxJob *job;             /* as the controls have it, which may not be as it last ran */
    gboolean is_inspection; /* then it has no runs */
    GxPart part;
    GPtrArray *runs; /* GxReport: the pinned ones, and last the newest */
    char *view;      /* or NULL */
    GxShape size;    /* that the view is about; rank 0 lets it choose */
    GxZoom zoom;
} GxExperiment;

GxExperiment *gx_experiment_new(GxJob *job, const char *view);
void gx_experiment_free(GxExperiment *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxExperiment, gx_experiment_free)

/* Sets the size from a text, which may be NULL, and refuses one that its runs do not have. */
gboolean gx_experiment_choose_size(GxExperiment *self, const char *text, GError **error);

/* Without `with_outputs`, it leaves out the curves and the previews, which are most of its size. */
JsonObject *gx_experiment_to_json(const GxExperiment *self, gboolean with_outputs);

/* It takes what `run --json` prints too. */
GxExperiment *gx_experiment_from_json(JsonObject *document, GError **error);

/* By its name alone. */
gboolean gx_experiment_is_file(const char *path);

/* Whether it can be saved under this name, and opened again. */
gboolean gx_experiment_check_name(const char *path, GError **error);

typedef enum {
    GX_SAVE_TO_SHARE,      /* with no folders, and only the code from the file's own folder */
    GX_SAVE_WITH_ALL_CODE, /* with no folders */
    GX_SAVE_AS_STATE,      /* with everything, for the program's own use */
} GxSaveMode;

/* From JSON, or from an exported PNG. Errors name the file. Any thread may call these. */
GxExperiment *gx_experiment_load(const char *path, GError **error);
gboolean gx_experiment_save(const GxExperiment *self, const char *path, GxSaveMode mode,
                            GError **error);

/* Writes a chart, which if it is a PNG carries the experiment, without its code unless the style
 * embeds that. `self` may be NULL. */
gboolean gx_experiment_write_export(const GxExperiment *self, const GxExport *export,
                                    GError **error);

/* Has the job's input files found in `folder`: all that it names by a relative path with
 * `is_home`, and otherwise those that are not where it says and are there. */
void gx_experiment_find_inputs(GxJob *job, const char *folder, gboolean is_home);

/* The text in the editor and the file that it came from, which is watched for changes. */
#pragma once

#include "common/job/job.h"
#include "program/files/text-encoding.h"

#include <gtk/gtk.h>

typedef struct {
    GtkTextBuffer *buffer;
    char *path; /* NULL until the text is saved */
    char *name;
    gboolean is_formula;
    /* To be compiled and run; FALSE for an opened file until the user agrees. */
    gboolean is_allowed;
    gboolean has_conflict; /* the file changed on disk while there were unsaved edits */

    /*< private >*/
    GxEncoding encoding;
    GHashTable *headers; /* name → text, for headers that came with an experiment */
    GHashTable *paths;   /* name → path, for those that it only named, as in GxJob */
    char *stored;        /* the file's text when it was last read or written */
    GFileMonitor *monitor;
    void (*changed)(gpointer data);
    gpointer data;
} GxDocument;

/* `changed` is called when anything other than the buffer's text changes. */
GxDocument *gx_document_new(GtkTextBuffer *buffer, void (*changed)(gpointer data), gpointer data);
void gx_document_free(GxDocument *self);

/* Starts a document with no file. The text comes from the program, so it is allowed to run. */
void gx_document_set_text(GxDocument *self, const char *name, const char *text);

/* Starts a document with the code of a saved job, which is not yet allowed to run. */
void gx_document_set_from_job(GxDocument *self, const GxJob *job);

/* On failure, these leave the document as it was. */
gboolean gx_document_open(GxDocument *self, const char *path, GError **error);
gboolean gx_document_save(GxDocument *self, const char *path, GError **error);

/* Replaces the edits by the file's text, as one step that can be undone. */
void gx_document_reload(GxDocument *self);

/* Puts the text into the job, as its file or as its formula's body. */
void gx_document_attach(const GxDocument *self, GxJob *job);

/* These write and read the document's members of the autosave file. */
void gx_document_to_json(const GxDocument *self, JsonObject *object);
void gx_document_from_json(GxDocument *self, JsonObject *object);

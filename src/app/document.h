/* The text in the editor, and the file that it came from. */
#pragma once

#include "core/encoding.h"
#include "core/job.h"

#include <gtk/gtk.h>

typedef struct {
    GtkTextBuffer *buffer;
    char *path; /* NULL until it is saved */
    char *name;
    gboolean is_formula;
    gboolean is_allowed;   /* to be compiled and run; an opened file is not, at first */
    gboolean has_conflict; /* the file has changed under unsaved edits */

    /*< private >*/
    GxEncoding encoding;
    GHashTable *headers; /* that came with an experiment: name → text */
    GHashTable *paths;   /* of those among them that it only named, as in GxJob */
    char *stored;        /* the file's text, when last seen */
    GFileMonitor *monitor;
    void (*changed)(gpointer data);
    gpointer data;
} GxDocument;

/* `changed` is called when anything but the text has. */
GxDocument *gx_document_new(GtkTextBuffer *buffer, void (*changed)(gpointer data), gpointer data);
void gx_document_free(GxDocument *self);

/* A text of the program's own. */
void gx_document_begin(GxDocument *self, const char *name, const char *text);

/* The code that a saved job carries, which is not yet allowed. */
void gx_document_adopt(GxDocument *self, const GxJob *job);

/* A failure leaves the document as it was. */
gboolean gx_document_open(GxDocument *self, const char *path, GError **error);
gboolean gx_document_save(GxDocument *self, const char *path, GError **error);

/* Takes the file's text in place of the edits, as one step that can be undone. */
void gx_document_reload(GxDocument *self);

/* Gives the job the text, as its file or as its formula's body. */
void gx_document_attach(const GxDocument *self, GxJob *job);

/* For the draft. */
void gx_document_write(const GxDocument *self, JsonObject *object);
void gx_document_read(GxDocument *self, JsonObject *object);

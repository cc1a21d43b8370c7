/* The files that a program works with. A client on this machine names its own folders. One on
 * another machine sends the files, which get the same paths below a temporary folder. */
#pragma once

#include "runner/exec/session/exec-session.h"

typedef struct {
    char *path;      /* the working folder */
    GStrv arguments; /* the program's, with its name first */
    GStrv readable;  /* files and folders */
    GStrv sources;   /* which it may not change */

    /*< private >*/
    char *temporary; /* or NULL */
    gboolean is_copy;
} GxProgramFolder;

/* Returns NULL on error. */
GxProgramFolder *gx_program_folder_new(const GxExecSession *session, GError **error);

/* Returns a new text in which paths in the copy are the client's again. */
char *gx_program_folder_restore_paths(const GxProgramFolder *self, const char *text);

/* If the folder is a copy, sends the client a "file" reply for each file that has been written. */
void gx_program_folder_send_back(const GxProgramFolder *self, GxExecSession *session);

/* Also deletes the temporary folder. */
void gx_program_folder_free(GxProgramFolder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxProgramFolder, gx_program_folder_free)

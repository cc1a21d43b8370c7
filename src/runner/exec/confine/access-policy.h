/* Which files a confined program may read and write. All paths here are real ones: absolute, and
 * without symbolic links. */
#pragma once

#include <glib.h>

/* What the user has asked for. Paths may have links, and the lists may be NULL. */
typedef struct {
    GStrv readable; /* files and folders */
    GStrv sources;  /* the source files and their headers */
    gboolean uses_gpu;
} GxAccessRules;

void gx_access_rules_clear(GxAccessRules *rules);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxAccessRules, gx_access_rules_clear)

typedef struct {
    char *folder;        /* the working folder */
    GPtrArray *readable; /* the user's and the system's files and folders */
    GPtrArray *devices;  /* which may be read and written */
    gboolean uses_gpu;

    /*< private >*/
    GHashTable *sources, *source_folders, *own; /* sets of inodes */
} GxAccessPolicy;

/* The working folder is this process's. */
GxAccessPolicy *gx_access_policy_new(const GxAccessRules *rules);
void gx_access_policy_free(GxAccessPolicy *self);

/* Returns whether the path is `folder`, or is below it. */
gboolean gx_path_is_within(const char *path, const char *folder);

/* Return whether the path is in `readable` or `devices`, and whether it is in `devices`. */
gboolean gx_access_policy_lists(const GxAccessPolicy *self, const char *path);
gboolean gx_access_policy_is_device(const GxAccessPolicy *self, const char *path);

/* Returns whether the path is below the working folder. */
gboolean gx_access_policy_is_below_folder(const GxAccessPolicy *self, const char *path);

/* Return whether the file is a source under any of its names, and whether it is a folder or a link
 * on the way to one. */
gboolean gx_access_policy_is_source(const GxAccessPolicy *self, const char *path);
gboolean gx_access_policy_leads_to_source(const GxAccessPolicy *self, const char *path);

/* A file or folder that the program has made or emptied is its own, and it may read it again. */
void gx_access_policy_set_own(GxAccessPolicy *self, const char *path, gboolean is_own);
gboolean gx_access_policy_is_own(const GxAccessPolicy *self, const char *path);

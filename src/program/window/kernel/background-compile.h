/* Keeps what the compilers say of a job's code up to date while it is edited. */
#pragma once

#include "program/client/requests/compile-request.h"

typedef struct {
    /* Of the last code that had them, so that a form can stay while a line is half typed. */
    GStrv kernels;
    GxSignature *signature;
    /* Of the code as it is now; or NULL. */
    GxCompileRequest *compilation;

    /*< private >*/
    char *key;
    gboolean is_whole; /* the compilation was asked for its messages and listing too */
    void (*changed)(gpointer data);
    gpointer data;
} GxBackgroundCompile;

/* `changed` is called when the compilation is described, and when it is done. */
GxBackgroundCompile *gx_background_compile_new(void (*changed)(gpointer data), gpointer data);
void gx_background_compile_free(GxBackgroundCompile *self);

/* Has the same job compiled again, as it must be on another machine. */
void gx_background_compile_expire(GxBackgroundCompile *self);

/* For another document. */
void gx_background_compile_reset(GxBackgroundCompile *self);

/* Compiles the job's code, unless that is done or under way. In a hurry, it asks only for what a
 * run needs, and takes back a request for more. */
void gx_background_compile_follow(GxBackgroundCompile *self, GxClient *client, const GxJob *job,
                                  gboolean in_hurry);

gboolean gx_background_compile_is_described(const GxBackgroundCompile *self);

/* Whether the compilation has all its messages, and its listing. */
gboolean gx_background_compile_is_complete(const GxBackgroundCompile *self);

/* The project's error domain. */
#pragma once

#include <glib.h>

#define GX_ERROR (gx_error_quark())

typedef enum {
    GX_ERROR_FAILED,      /* something went wrong while running */
    GX_ERROR_INVALID,     /* a request or a file was refused; see gx_refuse() */
    GX_ERROR_UNAVAILABLE, /* a library, compiler or device is missing */
    GX_ERROR_FAULT,       /* a kernel crashed, and its process can run no more kernels */
    GX_ERROR_PROTOCOL,    /* the other end closed, or sent something unreadable */
    GX_ERROR_COMPILE,     /* a source does not compile; the message is the compiler's log */
    GX_ERROR_TIMEOUT,     /* code ran for too long, and was ended */
} GxError;

GQuark gx_error_quark(void);

/* These set an error from a printf format, and evaluate to FALSE or NULL, for the failing function
 * to return. To refuse is to fail because the user's input is invalid. */
#define gx_fail(error, code, ...) (g_set_error(error, GX_ERROR, code, __VA_ARGS__), FALSE)
#define gx_fail_null(error, code, ...) (g_set_error(error, GX_ERROR, code, __VA_ARGS__), NULL)
#define gx_refuse(error, ...) gx_fail(error, GX_ERROR_INVALID, __VA_ARGS__)
#define gx_refuse_null(error, ...) gx_fail_null(error, GX_ERROR_INVALID, __VA_ARGS__)

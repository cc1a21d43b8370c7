/* Guesses which of an operation's arguments each parameter of a user's kernel stands for. */
#pragma once

#include "common/cxx/kernel-signature.h"
#include "common/operation/operation.h"

/* The arrays, or the scalars, of a kernel and of an operation. */
typedef struct {
    const GxKernelParam *params[GX_MAX_KERNEL_PARAMS];
    const char *matches[GX_MAX_KERNEL_PARAMS]; /* the argument for each of those, or NULL */
    guint n_params;
    const char *arguments[GX_MAX_ARGUMENTS + 1]; /* all of the operation's; NULL-terminated */
    gboolean has_one_size; /* the kernel's only scalar stands for all of several axes */
} GxMatching;

/* Matches the kernel's parameters of one kind, GX_PARAM_ARRAY or GX_PARAM_SCALAR. The result points
 * into `signature` and `operation`. */
GxMatching gx_match_arguments(const GxSignature *signature, const GxOperation *operation,
                              GxKernelParamKind kind);

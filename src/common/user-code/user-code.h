/* Users' code as descriptions, so that it is planned, run and drawn like anything built in.
 *
 *   a file by itself   the operation GX_STANDALONE_KERNEL, made from its kernel's signature
 *   a file with --as   one more variant of a built-in operation
 *   a loop body        the operation `formula`, with the arrays that the body names
 *
 * Equal jobs get the very same description, which lasts as long as the process. A refusal names the
 * job's field to blame in `field`, which may be NULL. */
#pragma once

#include "common/device/device.h"
#include "common/job/job.h"
#include "common/job/point.h"

/* Users' code is ended after this long, unless the job has a timeout. */
#define GX_USER_CODE_TIMEOUT_S 10

/* The operation of this name, as the job has it. `job` may be NULL, for the built-in ones. */
const GxOperation *gx_user_code_operation(const GxJob *job, const char *name, GxText *field,
                                          GError **error);

/* The variant that is the job's file. */
const GxVariant *gx_user_code_variant(const GxJob *job, const GxOperation *operation, GxText *field,
                                      GError **error);

/* The built-in kernel whose launches the job's file has: the one that `like` names, or that the
 * file starts like, or else `naive`. */
const GxVariant *gx_user_variant_model(const GxJob *job, const GxOperation *operation,
                                       GError **error);

/* Whether the job's file, as a variant, takes one number for all of the operation's sizes. */
gboolean gx_user_variant_needs_squares(const GxJob *job, const GxOperation *operation);

/* The type that a file which is a variant is written for, or NULL if it takes any. */
const char *gx_user_variant_type(const GxJob *job, const GxOperation *operation,
                                 const GxVariant *variant);

/* The value of one of a variant's `bindings`, or of its `shared_bytes`. `numbers` has an entry for
 * each of the operation's arguments. */
double gx_user_launch_evaluate(const GxOperation *operation, const char *formula,
                               const double *numbers, const GxShape *block);

/* Whether the values and arrays that a launch would pass suit the signature and the device. */
gboolean gx_user_launch_check(const GxPoint *point, const GxSignature *signature,
                              const GxDevice *device, GxText *field, GError **error);

/* After that check: whether the launch's shared memory fits beside the kernel's static one. */
gboolean gx_user_launch_check_shared(const GxPoint *point, gsize static_bytes,
                                     const GxDevice *device, GError **error);

/* What a form offers for a port of a file by itself; NULL for a variable. */
const char *gx_standalone_suggest_arg(const GxKernelParam *param);

/* A source of `formula` with the body in its place. With `is_for_compiler`, the compiler's messages
 * count the body's own lines. */
char *gx_formula_source(const GxOperation *formula, const GxVariant *variant, const char *body,
                        gboolean is_for_compiler);

/* The file name that those messages give. */
#define GX_FORMULA_FILE "body"

/* The job's body, or the default one. */
const char *gx_formula_body(const GxJob *job);

/* The preset whose body this is, but for its spaces; or NULL. */
const char *gx_formula_preset(const char *body);

/* Whether running the job would run code that did not come with the program. */
gboolean gx_job_has_user_code(const GxJob *job);

/* Whether the point launches a kernel that the user wrote or edited, or one that is made from the
 * user's formula. */
gboolean gx_job_runs_user_kernel(const GxJob *job, const GxPoint *point);

/* Turns a user's code into a GxOperation or a GxVariant, so that it is planned, run and drawn like
 * anything built in. There are three kinds:
 *
 *   a file by itself   the operation GX_STANDALONE_KERNEL, made from its kernel's signature
 *   a file with --as   one more variant of a built-in operation
 *   a loop body        the operation GX_FORMULA_OPERATION, with the arrays that the body names
 *
 * The results are cached and never freed, so equal jobs get the same pointer. On error, a function
 * that has a `field` sets it to the job's field to blame. */
#pragma once

#include "common/device/device.h"
#include "common/job/point.h"

/* A user's code is stopped after this long, unless the job has its own timeout. */
#define GX_USER_CODE_TIMEOUT_S 10

/* Returns the operation of this name, described from the job's code if it is the standalone kernel
 * or the formula; or NULL on error. If `job` is NULL, it is the built-in one. `field` may be NULL.
 */
const GxOperation *gx_user_code_operation(const GxJob *job, const char *name, GxText *field,
                                          GError **error);

/* Returns the variant that runs the job's file, or NULL on error. `field` may be NULL. */
const GxVariant *gx_user_code_variant(const GxJob *job, const GxOperation *operation, GxText *field,
                                      GError **error);

/* Returns whether running the job would run code that did not come with the program. The formula's
 * presets did. */
gboolean gx_job_has_user_code(const GxJob *job);

/* Returns whether the point's code cannot be assumed to work as a built-in variant does: it is a
 * file, an edited source or any formula, on any processor. */
gboolean gx_job_runs_user_code(const GxJob *job, const GxPoint *point);

/* The same, but only for a kernel that the user has had a hand in: not for a CPU variant or a
 * preset. Such a kernel gets a verdict. */
gboolean gx_job_runs_user_kernel(const GxJob *job, const GxPoint *point);

/* In user-variant.c: a file as a variant of a built-in operation. */

/* Returns the model: the built-in kernel that the file is launched like. It is the one that the
 * job's `like` names, or the one whose first line the file has, or else a default. Returns NULL on
 * error. */
const GxVariant *gx_user_variant_model(const GxJob *job, const GxOperation *operation,
                                       GError **error);

/* Returns whether the file's kernel takes one scalar for all of the operation's several axes. */
gboolean gx_user_variant_needs_squares(const GxJob *job, const GxOperation *operation);

/* Returns the name of the run type that the file is written for, or NULL if it takes any. */
const char *gx_user_variant_type(const GxJob *job, const GxOperation *operation,
                                 const GxVariant *variant);

/* In user-launch.c: the launch of a file's kernel. */

/* Returns the value of one of a variant's `bindings`, or of its `shared_bytes`. `numbers` has an
 * entry for each of the operation's arguments. */
double gx_user_launch_evaluate(const GxOperation *operation, const char *formula,
                               const double *numbers, const GxShape *block);

/* Checks that the values and arrays that the launch would pass suit the signature and the device.
 */
gboolean gx_user_launch_check(const GxPoint *point, const GxSignature *signature,
                              const GxDevice *device, GxText *field, GError **error);

/* Checks that the launch's dynamic shared memory fits beside the kernel's static shared memory. The
 * check above must have passed. */
gboolean gx_user_launch_check_shared(const GxPoint *point, gsize static_bytes,
                                     const GxDevice *device, GError **error);

/* In standalone-kernel.c. */

/* Returns the value that a form suggests for a kernel's parameter, or NULL for a variable. */
const char *gx_standalone_suggest_arg(const GxKernelParam *param);

/* In formula.c. */

#define GX_FORMULA_FIELD "set.body" /* the job's field that holds the body */
#define GX_FORMULA_FILE "body"      /* the body's file name in a compiler's messages */

/* Returns the source of one of the formula's variants with the body in its place. The caller frees
 * it. With `is_for_compiler`, a compiler's messages count the body's own lines. */
char *gx_formula_source(const GxOperation *formula, const GxVariant *variant, const char *body,
                        gboolean is_for_compiler);

/* Returns the job's body, or the default one. */
const char *gx_formula_body(const GxJob *job);

/* Returns the preset that equals this body apart from white space, or NULL. The presets are the
 * default body and those of the demos. */
const char *gx_formula_preset(const char *body);

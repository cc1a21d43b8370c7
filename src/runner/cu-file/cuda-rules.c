#include "runner/cu-file/cuda-rules.h"

#include "common/util/format.h"
#include "engine/emulator/kernel-compiler.h"
#include "runner/cu-file/std-shims.h"

#include <glib/gi18n.h>

#define NUMBER_TYPES "bool char short int long float double unsigned signed size_t"

/* A rule returns its error about a token, as a format with at most one %s for the token's text; or
 * NULL. */
typedef const char *(*Rule)(const GxOutline *outline, const GxDeclaration *declaration,
                            const GxToken *at);

static gboolean is_in_body(const GxDeclaration *declaration, const GxToken *at)
{
    return declaration->body && at > declaration->body;
}

static gboolean is_qualified(const GxToken *name)
{
    return gx_token_is_among(name - 1, ". -> ::");
}

static const GxToken *start_of_statement(const GxToken *at)
{
    while (at[-1].kind != GX_TOKEN_END && !gx_token_is_among(at - 1, "; { }"))
        at--;
    return at;
}

/* Whether one of the words stands in the statement before this token. */
static gboolean follows(const GxToken *at, const char *words)
{
    return gx_tokens_have(start_of_statement(at), at, words);
}

/* `a * name` may be a product. Taking it for a declaration only keeps a rule from applying. */
static gboolean may_declare(const GxToken *name)
{
    if (name[-1].kind == GX_TOKEN_NAME)
        return !gx_token_is_among(name - 1, "return else do case");
    if (gx_token_is_among(name - 1, "* & >"))
        return !gx_token_is_among(name + 1, "[ .") || !follows(name, "= ( return");
    if (gx_token_is(name - 1, "["))
        return gx_token_is(name - 2, "auto") || gx_token_is(name - 2, "&");
    int depth = -gx_token_is(start_of_statement(name), "for");
    for (const GxToken *at = start_of_statement(name); at < name; at++)
        depth += gx_token_is(at, "(") - gx_token_is(at, ")");
    return gx_token_is(name - 1, ",") && depth == 0;
}

gboolean gx_cuda_rules_is_local(const GxDeclaration *function, const GxToken *name)
{
    for (const GxToken *at = function->first; at <= name; at++)
        if (gx_token_is(at, name->text) &&
            (at < function->body ? gx_token_is_among(at + 1, ", ) [ =") : may_declare(at)))
            return TRUE;
    return FALSE;
}

/* Returns the kept declaration of this name; among overloads, one with a body if there is any.
 * Returns NULL if there is none, or if the name has several meanings. */
static const GxDeclaration *look_up(const GxOutline *outline, const GxToken *name)
{
    const GxDeclaration *found = NULL;
    FOR_EACH_DECLARATION (each, outline) {
        if (!each->is_kept || !gx_declaration_names(each, name->text))
            continue;
        if (found && (found->kind != each->kind || each->kind == GX_DECLARATION_OTHER))
            return NULL;
        found = found && found->body ? found : each;
    }
    return found;
}

static const char *check_kernel_head(const GxOutline *outline, const GxDeclaration *declaration,
                                     const GxToken *at)
{
    if (declaration->kind != GX_DECLARATION_KERNEL || at != declaration->names->pdata[0])
        return NULL;
    if (gx_declaration_has(declaration, "__device__ __host__"))
        return _("the kernel “%s” cannot also be marked __device__ or __host__");
    const GxToken *type = at - 1;
    for (const GxToken *word = declaration->first; word < at; word++)
        if (gx_token_is(word, "__launch_bounds__") && gx_token_closing(word + 1) == type)
            type = word - 1;
    return gx_token_is_among(type - gx_token_is(type, "__global__"), NUMBER_TYPES " *")
               ? _("the kernel “%s” must return void; store its result through a pointer")
               : NULL;
}

static const char *check_keyword(const GxOutline *outline, const GxDeclaration *declaration,
                                 const GxToken *at)
{
    if (gx_token_is(at, "try") || (gx_token_is(at, "throw") && is_in_body(declaration, at)))
        return _("device code has no exceptions, and cannot use “%s”");
    return gx_token_is_among(at, "typeid dynamic_cast thread_local")
               ? _("device code cannot use “%s”")
               : NULL;
}

static const char *check_shared_initialiser(const GxOutline *outline,
                                            const GxDeclaration *declaration, const GxToken *at)
{
    if (!gx_token_is(at, "__shared__"))
        return NULL;
    for (at++; at < declaration->end && !gx_token_is(at, ";"); at++) {
        if (gx_token_is(at, "=") || (gx_token_is(at, "{") && !follows(at, "struct class union")))
            return _("a %s variable cannot have an initialiser; let one thread store the value, "
                     "then call __syncthreads()");
        if (gx_token_is_among(at, "( [ { <"))
            at = gx_token_closing(at);
    }
    return NULL;
}

/* In a function, a lambda and the member of a local struct may be marked __device__ too. */
static const char *check_local_variable(const GxOutline *outline, const GxDeclaration *declaration,
                                        const GxToken *at)
{
    if (!is_in_body(declaration, at) || !gx_token_is_among(at, "__device__ __constant__"))
        return NULL;
    const GxToken *end = at;
    while (end < declaration->end && !gx_token_is_among(end, "; = [ ( { operator"))
        end++;
    return gx_token_is_among(end, "; = [") && !follows(end, "static extern __shared__")
               ? _("a %s variable must be declared outside functions")
               : NULL;
}

static const char *check_built_in_variable(const GxOutline *outline,
                                           const GxDeclaration *declaration, const GxToken *at)
{
    return is_in_body(declaration, at) &&
                   gx_token_is_among(at, "threadIdx blockIdx blockDim gridDim warpSize") &&
                   !is_qualified(at) && !gx_token_is_among(at - 1, "( * &") &&
                   gx_token_use(at, FALSE) != GX_USE_READS &&
                   !gx_cuda_rules_is_local(declaration, at)
               ? _("“%s” cannot be changed")
               : NULL;
}

/* A constexpr array may still be read where the compiler needs a constant. */
static gboolean reads_host_array(const GxDeclaration *array, const GxToken *at)
{
    gboolean is_array = FALSE;
    GX_FOR_PTRS (const GxToken, name, array->names)
        is_array |= gx_token_is(name, at->text) && gx_token_is(name + 1, "[");
    if (!is_array || gx_declaration_has(array, "typedef using") ||
        follows(at, "sizeof decltype constexpr static_assert __shared__"))
        return FALSE;
    return !gx_declaration_has(array, "constexpr") || at[2].kind != GX_TOKEN_LITERAL;
}

static const char *find_use_error(const GxOutline *outline, const GxDeclaration *used,
                                  const GxToken *at)
{
    /* A kernel or a prototype may share its name with one of CUDA's own functions. */
    gboolean is_call = gx_token_is(at + 1, "(") && !gx_shims_is_global(at->text) &&
                       !gx_token_is_among(at, "norm reduce sync inclusive_scan exclusive_scan");
    if (is_call && used->kind == GX_DECLARATION_KERNEL)
        return _("“%s” is a kernel, and cannot be called as a function; mark it __device__ instead "
                 "of __global__");
    if (is_call && used->kind == GX_DECLARATION_FUNCTION && !used->body && !outline->is_linked)
        return _("“%s” is declared, but the file does not define it");
    return used->kind == GX_DECLARATION_OTHER && reads_host_array(used, at)
               ? _("the array “%s” is in the host’s memory; mark it __constant__ or __device__")
               : NULL;
}

/* Member functions, which have two names, are skipped: any name in them may be another member's. */
static const char *check_use(const GxOutline *outline, const GxDeclaration *declaration,
                             const GxToken *at)
{
    if (!is_in_body(declaration, at) || is_qualified(at) || !gx_token_is_among(at + 1, "( [") ||
        declaration->names->len > 1 || !gx_declaration_has(declaration, "__global__ __device__"))
        return NULL;
    const GxDeclaration *used = look_up(outline, at);
    const char *error_format = used ? find_use_error(outline, used, at) : NULL;
    return error_format && !gx_cuda_rules_is_local(declaration, at) ? error_format : NULL;
}

gboolean gx_cuda_rules_check(const GxOutline *outline, GError **error)
{
    static const Rule rules[] = {check_kernel_head,        check_keyword,
                                 check_shared_initialiser, check_local_variable,
                                 check_built_in_variable,  check_use};
    FOR_EACH_KEPT (at, declaration, outline) {
        for (gsize i = 0; at->kind == GX_TOKEN_NAME && i < G_N_ELEMENTS(rules); i++) {
            const char *error_format = rules[i](outline, declaration, at);
            if (error_format)
                return gx_outline_refuse(at, error, error_format, at->text);
        }
    }
    return TRUE;
}

gboolean gx_cuda_rules_check_card(const GxOutline *outline, const GxDevice *device, int assumed,
                                  GError **error)
{
    static const struct {
        int capability;
        const char *names;
    } functions[] = {
        {61, "__dp4a __dp2a_lo __dp2a_hi"},
        {70, "__match_any_sync __match_all_sync __nanosleep"},
        {75, "__tanhf"},
        {80, "__reduce_add_sync __reduce_min_sync __reduce_max_sync __reduce_and_sync "
             "__reduce_or_sync __reduce_xor_sync"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(functions); i++) {
        int needed = functions[i].capability;
        const GxToken *use = needed > MAX(gx_device_capability(device), assumed)
                                 ? gx_outline_find(outline, functions[i].names)
                                 : NULL;
        if (use && !look_up(outline, use))
            return gx_outline_refuse(
                use, error, _("“%s” needs compute capability %d.%d; this device has %d.%d"),
                use->text, needed / 10, needed % 10, (int)device->major, (int)device->minor);
    }
    return TRUE;
}

gboolean gx_cuda_rules_check_shared(const GxOutline *outline, gsize bytes, GError **error)
{
    FOR_EACH_KEPT (at, declaration, outline) {
        if (bytes > GX_STATIC_SHARED_BYTES && gx_token_is(at, "__shared__") &&
            !gx_token_is_dynamic_shared(start_of_statement(at)))
            return gx_outline_refuse(
                at, error,
                _("the kernel’s __shared__ variables take %s bytes; a block may declare %s, and "
                  "can have more only as dynamic shared memory"),
                gx_format_count((double)bytes).text, gx_format_bytes(GX_STATIC_SHARED_BYTES).text);
    }
    return TRUE;
}

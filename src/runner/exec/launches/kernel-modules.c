#include "runner/exec/launches/kernel-modules.h"

#include "common/cxx/diagnostic.h"
#include "common/util/error.h"
#include "engine/compile/gcc.h"
#include "runner/build/compile-cache.h"
#include "runner/cu-file/dwarf-signature.h"
#include "runner/cu-file/ptx-listing.h"
#include "runner/exec/launches/kernel-entry.h"
#include "runner/machine/local-machine.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define MAX_ENTRIES 16

/* A program may use these functions, which CUDA has dropped. They work on the active lanes. */
#define OLDER(name) #name "(...)=" #name "_sync(__activemask(), __VA_ARGS__)"
static const char *const older_functions[] = {
    OLDER(__shfl),   OLDER(__shfl_up), OLDER(__shfl_down), OLDER(__shfl_xor),
    OLDER(__ballot), OLDER(__any),     OLDER(__all),       NULL,
};

typedef struct {
    GStrv entries, variables;
    GxCompileResult *compiled; /* NULL if it failed, and then it has one entry */
    GError *error;
} Module;

typedef struct {
    GxUnit *unit; /* NULL until it is needed */
    GError *error;
    GPtrArray *modules;
    /* A module of several kernels has failed, so only those that are launched are compiled. */
    gboolean has_failed;
} Source;

struct GxKernelModules {
    const GxExecJob *job;
    GxCompileMode mode;
    GCancellable *cancellable;
    GThread *preparing; /* or NULL */
    GMutex mutex;
    Source *sources;
    guint count;
    GAsyncQueue *arrivals; /* the GxLaunchSample that are not in `expected` yet */
    GPtrArray *expected;
};

static void free_module(gpointer data)
{
    Module *module = data;
    g_strfreev(module->entries);
    g_strfreev(module->variables);
    g_clear_pointer(&module->compiled, gx_compile_result_free);
    g_clear_error(&module->error);
    g_free(module);
}

GxKernelModules *gx_kernel_modules_new(const GxExecJob *job, GxCompileMode mode,
                                       GCancellable *cancellable)
{
    GxKernelModules *self = g_new(GxKernelModules, 1);
    *self = (GxKernelModules){.job = job,
                              .mode = mode,
                              .cancellable = cancellable,
                              .sources = g_new0(Source, job->sources->len),
                              .arrivals = g_async_queue_new(),
                              .expected = g_ptr_array_new()};
    g_mutex_init(&self->mutex);
    for (guint i = 0; i < job->sources->len; i++)
        self->sources[i].modules = g_ptr_array_new_with_free_func(free_module);
    return self;
}

void gx_kernel_modules_free(GxKernelModules *self)
{
    g_clear_pointer(&self->preparing, g_thread_join);
    for (Source *source = self->sources; source < self->sources + self->job->sources->len;
         source++) {
        g_clear_pointer(&source->unit, gx_unit_free);
        g_clear_error(&source->error);
        g_ptr_array_unref(source->modules);
    }
    g_free(self->sources);
    g_async_queue_unref(self->arrivals);
    g_ptr_array_unref(self->expected);
    g_mutex_clear(&self->mutex);
    g_free(self);
}

static const GxCompiler *find_gcc(GError **error)
{
    return gx_local_compiler(GX_COMPILER_FOR_KERNELS, gx_local_emulator(), error);
}

/* Without a `target`, the unit is for g++. */
static GxUnit *new_unit(const GxKernelModules *self, gint64 source, const GxCompiler *target,
                        GError **error)
{
    const GxCompiler *gcc = find_gcc(error);
    return gcc ? gx_unit_new(self->job->sources->pdata[source],
                             &(GxUnitSettings){.gcc = gcc,
                                               .target = target ? target : gcc,
                                               .defines = (GStrv)older_functions,
                                               .real = GX_TYPE_F32,
                                               .is_of_program = TRUE,
                                               .cancellable = self->cancellable},
                             error)
               : NULL;
}

static Source *open_source(GxKernelModules *self, gint64 index, GError **error)
{
    Source *source = &self->sources[index];
    if (!source->unit && !source->error)
        source->unit = new_unit(self, index, NULL, &source->error);
    if (source->unit)
        return source;
    g_propagate_error(error, g_error_copy(source->error));
    return NULL;
}

static char *entry_of(const GxUnit *unit, const GxLaunchSample *sample, GError **error)
{
    return gx_kernel_entry_new(gx_unit_outline(unit), sample->kernel, sample->pretty_function,
                               error);
}

static const Module *find_module(const Source *source, const char *entry, guint *index)
{
    GX_FOR_PTRS (const Module, module, source->modules)
        for (*index = 0; module->entries[*index]; ++*index)
            if (gx_kernel_entry_equal(module->entries[*index], entry))
                return module;
    return NULL;
}

/* These make g++ describe the types of the kernels and of the variables. */
static void add_probes(GxSource *code)
{
    GString *text = g_string_new(code->text);
    g_string_append(text, "\n#line 1 \"<entries>\"\n");
    for (guint i = 0; code->entries[i]; i++)
        g_string_append_printf(text, "decltype(+%s) " GX_KERNEL_PROBE "%u;\n", code->entries[i], i);
    for (guint i = 0; code->variables[i]; i++)
        g_string_append_printf(text, "decltype(%s) *" GX_VARIABLE_PROBE "%u;\n", code->variables[i],
                               i);
    g_free(code->text);
    code->text = g_string_free(text, FALSE);
}

/* Takes ownership of `entries`. A module of several kernels that fails is not kept. */
static void compile_module(GxKernelModules *self, Source *source, GStrv entries)
{
    Module *module = g_new0(Module, 1);
    module->entries = entries;
    g_autoptr(GxSource) code = gx_unit_source(source->unit, (const char *const *)entries, NULL,
                                              self->mode, &module->error);
    if (code) {
        module->variables = gx_unit_variables(source->unit);
        g_strfreev(code->variables);
        code->variables = g_strdupv(module->variables);
        if (self->mode == GX_COMPILE_TRACE)
            add_probes(code);
        self->count++;
        module->compiled =
            gx_cache_compile(find_gcc(NULL), code, self->cancellable, &module->error);
    }
    gboolean is_kept = module->compiled || !entries[1];
    source->has_failed |= !is_kept;
    if (is_kept)
        g_ptr_array_add(source->modules, module);
    else
        free_module(module);
}

/* Returns the kept declarations of dynamic shared memory as a text, which the caller frees. In a
 * template, their types may differ from entry to entry, so the text is then the entry. */
static char *describe_dynamic_shared(const GxOutline *outline, const char *entry)
{
    GString *text = g_string_new(NULL);
    FOR_EACH_KEPT (token, declaration, outline) {
        if (!gx_token_is(token, "__shared__") || !gx_token_is_dynamic_shared(token))
            continue;
        if (declaration->is_template)
            g_string_append(text, entry);
        for (const GxToken *at = token; at < declaration->end && !gx_token_is(at, ";"); at++)
            g_string_append(text, at->text);
    }
    return g_string_free(text, FALSE);
}

/* A module's kernels, while they are chosen. */
typedef struct {
    GPtrArray *entries;
    char *dynamic_shared; /* how they declare it, or NULL */
} Batch;

/* Leaves out a kernel that is known not to compile. The tracer has one name and
 * one type for all the dynamic shared memory in a module, so its kernels must declare that alike.
 */
static void add_to_batch(const GxKernelModules *self, const Source *source, Batch *batch,
                         const char *entry)
{
    if (batch->entries->len == MAX_ENTRIES || find_module(source, entry, &(guint){0}) ||
        g_ptr_array_find_with_equal_func(batch->entries, entry, gx_kernel_entry_equal, NULL))
        return;
    g_autoptr(GxSource) code =
        gx_unit_source(source->unit, (const char *[]){entry, NULL}, NULL, self->mode, NULL);
    if (!code)
        return;
    g_autofree char *shared = describe_dynamic_shared(gx_unit_outline(source->unit), entry);
    if (*shared && self->mode == GX_COMPILE_TRACE) {
        if (batch->dynamic_shared && !g_str_equal(batch->dynamic_shared, shared))
            return;
        g_free(batch->dynamic_shared);
        batch->dynamic_shared = g_steal_pointer(&shared);
    }
    g_ptr_array_add(batch->entries, g_strdup(entry));
}

/* Compiles `needed`, which may be NULL, with as many other kernels as fit. */
static void compile_batch(GxKernelModules *self, Source *source, const char *needed)
{
    Batch batch = {.entries = g_ptr_array_new()};
    if (needed)
        add_to_batch(self, source, &batch, needed);
    for (gpointer sample; (sample = g_async_queue_try_pop(self->arrivals));)
        g_ptr_array_add(self->expected, sample);
    if (needed && batch.entries->len > 0) {
        GX_FOR_PTRS (const GxLaunchSample, sample, self->expected) {
            g_autofree char *entry = &self->sources[sample->source] == source
                                         ? entry_of(source->unit, sample, NULL)
                                         : NULL;
            if (entry)
                add_to_batch(self, source, &batch, entry);
        }
    }
    g_auto(GStrv) guessed = source->modules->len == 0 && !source->has_failed
                                ? gx_kernel_entries_guess(source->unit)
                                : NULL;
    for (char **entry = guessed; entry && *entry; entry++)
        add_to_batch(self, source, &batch, *entry);

    g_free(batch.dynamic_shared);
    g_ptr_array_add(batch.entries, NULL);
    g_auto(GStrv) entries = (GStrv)g_ptr_array_free(batch.entries, FALSE);
    if (entries[0])
        compile_module(self, source, g_steal_pointer(&entries));
}

static gpointer prepare(gpointer data)
{
    GxKernelModules *self = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    for (guint i = 0; i < self->job->sources->len && self->count == 0; i++) {
        const GxJob *job = self->job->sources->pdata[i];
        Source *source = g_str_has_suffix(job->file, ".cu") ? open_source(self, i, NULL) : NULL;
        if (source)
            compile_batch(self, source, NULL);
    }
    return NULL;
}

void gx_kernel_modules_prepare(GxKernelModules *self)
{
    self->preparing = g_thread_new("kernel-modules", prepare, self);
}

void gx_kernel_modules_expect(GxKernelModules *self, const GxLaunchSample *sample)
{
    if (sample->first == sample)
        g_async_queue_push(self->arrivals, (gpointer)sample);
}

guint gx_kernel_modules_count(GxKernelModules *self)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    return self->count;
}

gboolean gx_kernel_modules_has(GxKernelModules *self, const GxLaunchSample *sample)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    const Source *source = &self->sources[sample->source];
    g_autofree char *entry = source->unit ? entry_of(source->unit, sample, NULL) : NULL;
    return entry ? find_module(source, entry, &(guint){0}) != NULL : source->unit || source->error;
}

static const Module *get_module(GxKernelModules *self, const GxLaunchSample *sample, guint *index,
                                GError **error)
{
    Source *source = open_source(self, sample->source, error);
    g_autofree char *entry = source ? entry_of(source->unit, sample, error) : NULL;
    if (!entry)
        return NULL;
    /* After a failure, each kernel that is still missing gets a module of its own. */
    if (!find_module(source, entry, index) && !source->has_failed)
        compile_batch(self, source, entry);
    if (!find_module(source, entry, index))
        compile_module(self, source, g_strdupv((char *[]){entry, NULL}));
    const Module *module = find_module(source, entry, index);
    if (module->compiled)
        return module;
    g_propagate_error(error, g_error_copy(module->error));
    return NULL;
}

static void add_signature(const Module *module, guint index, const GxLaunchSample *sample,
                          JsonObject *object)
{
    g_autoptr(GxSignature) signature = gx_signature_new(sample->kernel);
    g_auto(GStrv) names = g_strsplit(sample->parameter_names, ",", -1);
    g_autoptr(GxTempFiles) files = gx_temp_files_new(NULL);
    gsize bytes = 0;
    const void *image = g_bytes_get_data(module->compiled->image, &bytes);
    if (files && write(files->descriptors[0], image, bytes) == (gssize)bytes)
        gx_dwarf_signature_read_probes(signature, files->object.text, index,
                                       (const char *const *)names,
                                       (const char *const *)module->variables);
    json_object_set_object_member(object, "signature", gx_signature_to_json(signature));
}

/* Replaces a compiler's log by a sentence with the line of its first error. The program has been
 * built, so that error is no mistake of the user's. */
static void shorten(GError **error)
{
    if (!error || !g_error_matches(*error, GX_ERROR, GX_ERROR_COMPILE))
        return;
    g_autoptr(GError) cause = g_steal_pointer(error);
    g_autoptr(GArray) diagnostics = gx_diagnostics_new();
    gx_diagnostics_parse(diagnostics, cause->message, TRUE);
    const GxDiagnostic *first = gx_diagnostics_first_error(diagnostics);
    if (first && first->file && first->file[0] != '<')
        g_set_error(error, GX_ERROR, GX_ERROR_FAILED,
                    _("Inspection does not support what line %d of %s uses."), (int)first->line,
                    first->file);
    else
        g_set_error_literal(error, GX_ERROR, GX_ERROR_FAILED,
                            _("Inspection does not support something that it uses."));
}

GxMessage *gx_kernel_modules_new_question(GxKernelModules *self, const GxLaunchSample *sample,
                                          const char *type, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    guint index = 0;
    const Module *module = get_module(self, sample, &index, error);
    if (!module) {
        shorten(error);
        return NULL;
    }
    /* The compiler lists the symbols of the entries, and then those of the variables. */
    char **symbols = module->compiled->names;
    GxMessage *question = gx_message_new(type);
    g_ptr_array_add(question->blobs, g_bytes_ref(module->compiled->image));
    gx_json_set_string(question->body, "entry", symbols[index]);
    JsonObject *variables = gx_json_add_object(question->body, "variables");
    for (guint i = 0; module->variables[i]; i++)
        gx_json_set_string(variables, module->variables[i],
                           symbols[g_strv_length(module->entries) + i]);
    if (self->mode == GX_COMPILE_TRACE)
        add_signature(module, index, sample, question->body);
    return question;
}

gboolean gx_kernel_modules_write_resources(GxKernelModules *self, const GxLaunchSample *sample,
                                           const GxDevice *device, JsonObject *object,
                                           GError **error)
{
    const GxCompiler *nvrtc = gx_local_compiler(GX_COMPILER_FOR_LISTINGS, device, error);
    g_autoptr(GxUnit) unit = nvrtc ? new_unit(self, sample->source, nvrtc, error) : NULL;
    g_autofree char *entry = unit ? entry_of(unit, sample, error) : NULL;
    g_autoptr(GxSource) code = entry ? gx_unit_source(unit, (const char *[]){entry, NULL}, NULL,
                                                      GX_COMPILE_RESOURCES, error)
                                     : NULL;
    g_autoptr(GxCompileResult) compiled =
        code ? gx_cache_compile(nvrtc, code, self->cancellable, error) : NULL;
    if (compiled)
        gx_ptx_listing_write_resources(compiled->log, compiled->names[0], object);
    shorten(error);
    return compiled != NULL;
}

#include "engine/emulator/counted-assembly.h"

#include "common/util/error.h"
#include "common/util/for-each.h"
#include "engine/emulator/abi.h"
#include "engine/emulator/traced-assembly.h"

#include <glib/gi18n.h>

/* All that depends on the processor. A hook has at most two arguments that matter, so its number
 * goes into the register of the third. */
#if defined(__aarch64__)
#define CALL_COUNTER                                                                               \
    "\tmov w2, #%u\n\tadrp x16, .Lgx_module\n\tldr x16, [x16, :lo12:.Lgx_module]\n\tblr x16\n"
#define JUMP_IF_ZERO "\tcbz w0, %s\n"
#define JUMP "\tb\t"
#define RETURN_ZERO "\tmov w0, #0\n\tret\n"
#define COMMENT "// "
#else
#define CALL_COUNTER "\tmovl $%u, %%edx\n\tcall *.Lgx_module(%%rip)\n"
#define JUMP_IF_ZERO "\ttestl %%eax, %%eax\n\tjz %s\n"
#define JUMP "\tjmp\t"
#define RETURN_ZERO "\txorl %eax, %eax\n\tret\n"
#define COMMENT "# "
#endif

#define MAX_HOOKS (1 << 15)

typedef struct {
    guint line, function;
    guint64 instruction; /* g++ numbers a function's instructions in the order of the listing */
    const char *name;
} Call;

gboolean gx_counted_assembly_is_hook(const char *name)
{
    return g_str_has_prefix(name, "__tsan_") || g_str_has_prefix(name, "__sanitizer_cov_") ||
           g_str_has_prefix(name, "gx_note_atomic");
}

static int compare_calls(gconstpointer first, gconstpointer second)
{
    const Call *a = first, *b = second;
    return a->function != b->function
               ? (int)(a->function - b->function)
               : (a->instruction > b->instruction) - (a->instruction < b->instruction);
}

/* Removes the comments that -dp has added, and returns the hooks' calls in the listing's order. */
static GArray *find_calls(char **lines)
{
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(Call));
    for (guint i = 0, function = 0; lines[i]; i++) {
        function += g_str_has_prefix(lines[i], "\t.type\t");
        char *comment =
            gx_assembly_is_instruction(lines[i]) ? strstr(lines[i], "\t" COMMENT) : NULL;
        if (!comment)
            continue;
        *comment = '\0';
        /* A short instruction has a second tab before its comment. */
        const char *operand = strrchr(g_strchomp(lines[i]), '\t') + 1;
        Call call = {i, function, g_ascii_strtoull(comment + strlen("\t" COMMENT), NULL, 10),
                     operand};
        if (gx_counted_assembly_is_hook(operand))
            g_array_append_val(calls, call);
    }
    g_array_sort(calls, compare_calls);
    return calls;
}

/* Returns whether the listing has just these calls. */
static gboolean matches_listing(const GArray *calls, const char *listing)
{
    g_autoptr(GRegex) regex =
        g_regex_new(" (?:__builtin_)?((?:__tsan_|__sanitizer_cov_|gx_note_atomic)\\w*) \\(.*;$",
                    G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(regex, listing, 0, &match);
    GX_FOR_ALL (const Call, call, calls) {
        g_autofree char *name = g_match_info_matches(match) ? g_match_info_fetch(match, 1) : NULL;
        if (!name || !g_str_has_prefix(call->name, name))
            return FALSE;
        g_match_info_next(match, NULL);
    }
    return !g_match_info_matches(match);
}

/* Returns the index of the conditional jump that the lines lead straight to, or -1. */
static int find_jump(char **lines)
{
    for (int i = 0; lines[i] && gx_assembly_is_instruction(lines[i]); i++) {
        if (gx_assembly_jump_target(lines[i]))
            return g_str_has_prefix(lines[i], JUMP) ? -1 : i;
        if (g_str_has_prefix(lines[i], "\tcall") || g_str_has_prefix(lines[i], "\tbl"))
            break;
    }
    return -1;
}

/* A comparison's hook is followed by a copy of the code up to the jump, with the jump reversed. The
 * copy runs if the counter returns 1, and so ends a loop early. */
static void write_call(GString *text, char **line, guint number, gboolean *ends_reversal)
{
    int jump = strstr(*line, "_cmp") ? find_jump(line + 1) : -1;
    g_string_append_printf(text, CALL_COUNTER, 2 * number + (jump >= 0));
    if (jump++ < 0)
        return;
    g_string_append_printf(text, JUMP_IF_ZERO, "1f");
    for (int i = 1; i < jump; i++)
        g_string_append_printf(text, "%s\n", line[i]);
    const char *target = strstr(line[jump], ".L");
    g_string_append_printf(text, "%.*s2f\n" JUMP "%s\n1:\n", (int)(target - line[jump]), line[jump],
                           target);
    ends_reversal[jump] = TRUE;
}

/* Defines gx_counted_module, and CUDA's built-in variables inside it. */
static void write_module(GString *text, const char *listing, unsigned source_traits, guint n_hooks)
{
    static const struct {
        const char *name;
        gsize offset;
    } members[] = {
        {"gx_block", offsetof(GxCountedModule, block)},
        {"threadIdx", offsetof(GxCountedModule, thread_index)},
        {"blockIdx", offsetof(GxCountedModule, block_index)},
        {"blockDim", offsetof(GxCountedModule, block_size)},
        {"gridDim", offsetof(GxCountedModule, grid_size)},
    };
    g_string_append_printf(text,
                           "\t.text\n.Lgx_ignore:\n%s\t.data\n\t.balign 8\n"
                           "\t.globl gx_counted_module\ngx_counted_module:\n.Lgx_module:\n"
                           "\t.dc.a .Lgx_ignore, .Lgx_listing, %u, %u\n\t.skip %zu\n",
                           RETURN_ZERO, source_traits, n_hooks, sizeof(GxCountedModule));
    for (gsize i = 0; i < G_N_ELEMENTS(members); i++)
        g_string_append_printf(text, "\t.set %s, .Lgx_module + %zu\n", members[i].name,
                               members[i].offset);
    g_autofree char *escaped = g_strescape(listing, NULL);
    g_string_append_printf(text, "\t.section .rodata\n.Lgx_listing:\n\t.string \"%s\"\n", escaped);
}

char *gx_counted_assembly_rewrite(const char *assembly, const char *listing, unsigned source_traits,
                                  GError **error)
{
    g_auto(GStrv) lines = g_strsplit(assembly, "\n", -1);
    g_autoptr(GArray) calls = find_calls(lines);
#if !defined(__x86_64__) && !defined(__aarch64__)
    return gx_fail_null(error, GX_ERROR_UNAVAILABLE,
                        _("Kernels can be counted only on x86-64 and 64-bit Arm processors."));
#endif
    if (calls->len >= MAX_HOOKS)
        return gx_fail_null(error, GX_ERROR_UNAVAILABLE,
                            _("The kernel’s code is too long to be counted."));
    if (!matches_listing(calls, listing))
        return gx_fail_null(error, GX_ERROR_UNAVAILABLE,
                            _("The code that g++ made of the kernel does not match its listing."));

    guint count = g_strv_length(lines);
    g_autofree guint *numbers = g_new0(guint, count);
    g_autofree gboolean *ends_reversal = g_new0(gboolean, count);
    for (guint i = 0; i < calls->len; i++)
        numbers[g_array_index(calls, Call, i).line] = i + 1;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        if (numbers[i] > 0)
            write_call(text, &lines[i], numbers[i] - 1, &ends_reversal[i]);
        else
            g_string_append_printf(text, "%s\n%s", lines[i], ends_reversal[i] ? "2:\n" : "");
    }
    write_module(text, listing, source_traits, calls->len);
    return g_string_free(text, FALSE);
}

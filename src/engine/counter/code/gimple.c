#include "engine/counter/code/gimple.h"

gboolean gx_gimple_has_word(const char *words, const char *word)
{
    gsize length = word ? strlen(word) : 0;
    for (const char *at = words; length > 0 && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return TRUE;
    return FALSE;
}

const GxGimpleStatement *gx_gimple_test(const GxGimple *gimple, int block)
{
    const GxGimpleBlock *found = GX_BLOCK_AT(gimple, block);
    const GxGimpleStatement *last =
        found->n_statements > 0
            ? GX_STATEMENT_AT(gimple, found->first_statement + found->n_statements - 1)
            : NULL;
    return last && last->code == GX_GIMPLE_IF && found->successors[1] >= 0 ? last : NULL;
}

void gx_gimple_free(GxGimple *gimple)
{
    g_array_unref(gimple->functions);
    g_array_unref(gimple->blocks);
    g_array_unref(gimple->statements);
    g_array_unref(gimple->operands);
    g_array_unref(gimple->values);
    g_string_chunk_free(gimple->files);
    g_free(gimple->text);
    g_free(gimple);
}

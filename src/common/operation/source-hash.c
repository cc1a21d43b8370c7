#include "common/operation/source-hash.h"

#include "common/cxx/include-lookup.h"

static void add_text(GChecksum *checksum, const GxOperation *operation, const char *text)
{
    g_autoptr(GxTokens) tokens = gx_tokens_new(text);
    for (const GxToken *token = tokens->first; token < tokens->end; token++) {
        g_autofree char *name = gx_include_name(token);
        g_autofree char *header = name ? gx_operation_source(operation, name) : NULL;
        if (header)
            add_text(checksum, operation, header);
        else
            g_checksum_update(checksum, (const guchar *)token->text,
                              (gssize)strlen(token->text) + 1);
    }
}

char *gx_source_hash_of_text(const GxOperation *operation, const char *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    add_text(checksum, operation, text);
    return g_strdup(g_checksum_get_string(checksum));
}

char *gx_source_hash(const GxOperation *operation, const GxVariant *variant)
{
    g_autofree char *text =
        variant->source ? gx_operation_source(operation, variant->source) : NULL;
    return text ? gx_source_hash_of_text(operation, text) : NULL;
}

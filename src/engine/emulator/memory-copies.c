#include "engine/emulator/memory-copies.h"

/* Each copy begins with this. */
typedef struct {
    void *start;
    gsize bytes;
} Piece;

void gx_memory_copies_add(GByteArray *copies, const void *start, const void *end)
{
    Piece piece = {.start = (void *)start, .bytes = (const char *)end - (const char *)start};
    g_byte_array_append(copies, (const guint8 *)&piece, sizeof piece);
    g_byte_array_append(copies, start, piece.bytes);
}

void gx_memory_copies_restore(const GByteArray *copies)
{
    Piece piece;
    for (gsize at = 0; at < copies->len; at += sizeof piece + piece.bytes) {
        memcpy(&piece, copies->data + at, sizeof piece);
        memcpy(piece.start, copies->data + at + sizeof piece, piece.bytes);
    }
}

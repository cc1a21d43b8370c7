/* How `cpu-parallel` cuts up a scan, which the check's bound follows. */
#pragma once

/* A piece is scanned from zero with vector instructions, and then moved up by its offset. */
#define GX_SCAN_PIECE 256

/* A core sums a stretch and then scans it, while it is still in that core's cache. */
#define GX_SCAN_STRETCH ((size_t)1 << 15)

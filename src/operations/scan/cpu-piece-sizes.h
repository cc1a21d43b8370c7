/* How `cpu-parallel` divides a scan. The check's error bound depends on these sizes too. */
#pragma once

/* A piece is scanned from zero with vector instructions, and its offset is added afterwards. */
#define GX_SCAN_PIECE 256

/* A core sums a stretch and then scans it, while it is still in that core's cache. */
#define GX_SCAN_STRETCH ((size_t)1 << 15)

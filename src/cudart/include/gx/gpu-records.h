/* What a program on a real GPU tells the runner. It is both C and C++. The records travel on
 * descriptor 3, as the blob of a "records" message. */
#ifndef GX_GPU_RECORDS_H
#define GX_GPU_RECORDS_H

#define GX_RECORD_FRAMES 12

typedef enum {
    GX_RECORD_CALL,
    GX_RECORD_KERNEL,
    GX_RECORD_COPY,
    GX_RECORD_SET,
    GX_RECORD_NAME,    /* the next `bytes` bytes are the text of `name`, padded to whole records */
    GX_RECORD_FAILURE, /* nothing can be recorded; `name` says why, or is 0 if CUPTI is missing */
    GX_RECORD_EXIT,
} GxGpuRecordKind;

/* The directions have the numbers of CUpti_ActivityMemcpyKind. */
typedef struct {
    unsigned long long start_ns, end_ns; /* from the start of the program */
    unsigned long long bytes;
    unsigned kind;
    unsigned name;        /* names are numbered from 1, as they are sent */
    unsigned correlation; /* the same for a call and for the work that it issued */
    unsigned error;       /* the name of the error that a call returned, or 0 */
    unsigned device, stream, direction;
    unsigned grid[3], block[3];
    /* A call's return addresses within the executable, innermost first. Unused ones are 0. */
    unsigned frames[GX_RECORD_FRAMES];
} GxGpuRecord;

#endif

/* The interface between the emulator and a compiled kernel. It is both C and C++, and is put before
 * the prelude in every compilation, so it includes nothing. */
#ifndef GX_EMULATOR_ABI_H
#define GX_EMULATOR_ABI_H

/* The most dynamic shared memory that a block can ask for on any card. */
#define GX_DYNAMIC_SHARED_BYTES (227 << 10)

/* What a suspended thread waits for. */
typedef enum {
    GX_WAIT_NONE,         /* for nothing: it only lets the other threads run */
    GX_WAIT_BARRIER,      /* for the whole block; the mask is the barrier's line */
    GX_WAIT_WARP,         /* for the lanes in a mask */
    GX_WAIT_WARP_BARRIER, /* the same, and it orders their memory accesses */
    GX_WAIT_ACTIVE,       /* for nobody: it finds the lanes that are at the same place */
    GX_WAIT_GRID,         /* for the whole grid; the mask is the line */
} GxWait;

/* What a thread learns when its wait ends. */
typedef struct {
    unsigned lanes;                   /* the lanes of its warp that took part */
    unsigned votes;                   /* at a barrier: how many values were not zero */
    const unsigned long long *values; /* the value that each lane passed */
} GxWaitResult;

typedef struct GxBlockState GxBlockState;

/* The block that is running, as its kernel sees it. */
struct GxBlockState {
    unsigned block_index[3], block_size[3], grid_size[3];
    void **arguments;
    int is_cooperative; /* the launch may wait for the whole grid */
    /* Suspends the running thread of a traced or a counted module. */
    const GxWaitResult *(*wait)(GxBlockState *block, GxWait kind, unsigned mask,
                                unsigned long long value);

    unsigned thread; /* the one that is running, or GX_UNKNOWN_THREAD */
    int ran_to_end;  /* that traced thread reached the kernel's closing brace, and not a `return` */

    int is_running; /* the scheduler has switched to one of the block's threads */
    unsigned long shared_start, shared_bytes; /* this core's copy of all shared memory */
    const char *dynamic_shared;               /* the kernel sets this */
};

#define GX_UNKNOWN_THREAD (~0U)

/* These two have the values of cudaChannelFormatKind and cudaTextureAddressMode. */
typedef enum {
    GX_CHANNEL_SIGNED,
    GX_CHANNEL_UNSIGNED,
    GX_CHANNEL_FLOAT,
} GxChannelKind;

typedef enum {
    GX_ADDRESS_WRAP,
    GX_ADDRESS_CLAMP,
    GX_ADDRESS_MIRROR,
    GX_ADDRESS_BORDER,
} GxAddressMode;

/* What a cudaTextureObject_t or a cudaSurfaceObject_t points to. */
typedef struct {
    char *memory;
    unsigned long pitch;
    int size[3]; /* each at least 1; the last counts layers and a cubemap's faces too */
    int channels, channel_bytes;
    GxChannelKind kind;

    /* How a texture is read. With zeros, a read gives the nearest texel as it is stored. */
    GxAddressMode address_modes[3]; /* wrap and mirror mean clamp, unless `is_normalized` */
    int is_normalized;              /* the coordinates go from 0 to 1 */
    int is_filtered;
    int scales_integers; /* to floats from 0 or -1 to 1 */
    float border[4];
} GxTextureObject;

/* The type of gx_variable_NAME, which a module exports for each variable of user code. */
typedef struct {
    void *address;
    unsigned long bytes;
} GxVariable;

/* What a traced thread is about to do. */
typedef enum {
    GX_EVENT_CALL,
    GX_EVENT_RETURN,
    GX_EVENT_WAIT,
    GX_EVENT_END,
    GX_EVENT_BAD_INDEX, /* it has computed an index that is outside the array's dimension */
    GX_EVENT_OVERRUN,   /* of a local or a static array; the tracer finds these itself */
    GX_EVENT_BRANCH,
    GX_EVENT_ABSENT_LANE, /* a shuffle returns this value, since the lane to read takes no part */
    GX_EVENT_BLOCK_FENCE,
    GX_EVENT_FENCE,
    GX_EVENT_SPECULATIVE_READ, /* the atomic that follows is right even if an earlier read is out of
                                  date */
    GX_EVENT_EXCHANGE, /* the atomic that follows stores a value that does not depend on the old */
    GX_EVENT_LOAD,
    GX_EVENT_VOLATILE_LOAD,
    GX_EVENT_STRUCT_LOAD, /* of more bytes than its alignment */
    GX_EVENT_STORE,
    GX_EVENT_VOLATILE_STORE,
    GX_EVENT_STRUCT_STORE,
    GX_EVENT_ATOMIC,
} GxEvent;

/* A function's frame and stack pointers, just after its start. GX_EVENT_CALL passes the address of
 * this struct in place of a size. */
typedef struct {
    const void *frame, *stack;
} GxFrameRegisters;

/* The unused bytes on each side of a traced module's variables. */
#define GX_VARIABLE_MARGIN 4096

/* A loop's code: from the label that is jumped back to, up to the jump. */
typedef struct {
    unsigned long start, end;
} GxLoop;

/* A traced module exports this as gx_hooks. The tracer sets the callback. */
typedef struct {
    unsigned *thread_index;
    void (*notify)(const void *place, GxEvent event, const void *address, unsigned long bytes);
    char *heap_start, *heap_end; /* all that its malloc() has returned lies between these */
    int has_printed;             /* the kernel has called printf */
} GxTraceHooks;

/* What the counter wants to know of a source, beyond its code. */
typedef enum {
    GX_SOURCE_HAS_UNROLL = 1,
    GX_SOURCE_HAS_RESTRICT = 2,
    GX_SOURCE_HAS_ALIGN = 4,
} GxSourceTrait;

/* The second argument of gx_note_atomic(). */
typedef enum {
    GX_ATOMIC_BYTES = 15, /* these bits hold the size */
    GX_ATOMIC_FLOAT = 16,
    GX_ATOMIC_COMBINES = 32, /* the updates of several lanes can be made into one */
} GxAtomicTrait;

/* A counted module exports this as gx_counted_module. counted-assembly.c fills in the first four
 * members, and the counter sets `notify` and all the others. */
typedef struct {
    /* Gets the hook's first two arguments. `hook` is twice its number, plus 1 if it is that of a
     * comparison whose jump is reversed when the function returns 1. */
    int (*notify)(unsigned long first, unsigned long second, unsigned hook);
    const char *listing;
    unsigned long source_traits, n_hooks;
    GxBlockState *block;
    unsigned thread_index[3], block_index[3], block_size[3], grid_size[3];
} GxCountedModule;

/* A module exports gx_run_threads_NAME for each of its kernels. The function starts on a fiber, and
 * never returns: see thread-state.h.
 *
 * A module of user code also exports gx_failed_assertion: the text of an assertion that has failed
 * on this CPU thread, or NULL. */
typedef struct GxThreadState GxThreadState;
typedef void (*GxRunThreads)(GxThreadState *first);

/* A traced or a counted module exports gx_run_thread_NAME instead. It exports gx_wait only if one
 * of the kernels can wait. */
typedef void (*GxRunThread)(GxBlockState *block, unsigned thread);

#endif

/* The properties of a CUDA device. The emulator has those of a profile, which describes a real
 * card. */
#pragma once

#include "common/device/card-rates.h"
#include "common/json/json.h"
#include "common/util/element-type.h"

/* The shortest time after which a display's watchdog ends a kernel: that of Windows, under WSL2. */
#define GX_WATCHDOG_MS 2000

typedef enum {
    GX_DEVICE_CUDA,
    GX_DEVICE_EMULATOR,
} GxDeviceKind;

typedef struct {
    GxDeviceKind kind;
    char *id;
    char *name;
    char *uuid;
    char *problem;        /* why it cannot run kernels, or NULL */
    char *nvrtc_version;  /* of the NVRTC chosen for it */
    char *profile;        /* for the emulator: the profile's name, */
    char *profile_card;   /* the card that it describes, */
    char *profile_source; /* and where the figures come from */
    gint64 major, minor;  /* compute capability */
    gint64 sm_count;
    gint64 clock_khz;     /* the driver's typical one, which GeForce cards exceed */
    gint64 max_clock_khz; /* NVML's; 0 where it does not say */
    gint64 memory_clock_khz, memory_bus_bits;
    gint64 memory_bytes, l2_bytes, constant_bytes;
    gint64 shared_bytes_per_sm, shared_bytes_per_block, shared_bytes_per_block_optin;
    gint64 registers_per_sm, registers_per_block;
    gint64 warp_size, max_threads_per_block, max_threads_per_sm, max_blocks_per_sm;
    GxShape max_block, max_grid;
    gint64 copy_engines;
    gint64 f32_to_f64_ratio;
    gboolean integrated, watchdog, ecc;
    /* What its calibration measured, or NULL. Use gx_device_rates(), which serves every device. */
    GxCardRates *rates;
} GxDevice;

GxDevice *gx_device_copy(const GxDevice *device);
void gx_device_free(GxDevice *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxDevice, gx_device_free)

gboolean gx_device_is_equal(const GxDevice *a, const GxDevice *b);

/* The caller unrefs the result. */
JsonObject *gx_device_to_json(const GxDevice *device);

/* Returns NULL if the object has no id or no name. */
GxDevice *gx_device_from_json(JsonObject *object);

/* Returns `profile_source`, translated if the profile came with the program; NULL for a real
 * card that has not been calibrated. */
const char *gx_device_profile_source(const GxDevice *device);

/* Returns 86 for compute capability 8.6. */
int gx_device_capability(const GxDevice *device);

/* Returns the name of the first member whose value no device can have, or NULL if all are valid.
 * The rates are left to gx_device_rates(), so that results stay readable when a rate is added. */
const char *gx_device_validate(const GxDevice *device);

/* Returns the most shared memory that one block may ask for. */
gint64 gx_device_max_shared_bytes(const GxDevice *device);

/* Returns the name of the card's model: for the emulator, of the one that its profile describes. */
const char *gx_device_model(const GxDevice *device);

/* Returns the same for people to read. It also names a profile file, which need not describe the
 * real card of that model. */
const char *gx_device_card(const GxDevice *device);

/* Returns whether its rates come from a profile file, so that nobody knows if they were measured.
 */
gboolean gx_device_has_file_rates(const GxDevice *device);

/* Returns the FP32 lanes in one SM, or 0 for an unknown architecture. */
int gx_device_cores_per_sm(const GxDevice *device);

/* Return the peak rates that follow from the clocks, or NAN where they cannot be known. Without
 * `max_clock_khz`, the arithmetic rate is that at the typical clock. A profile file's own rate
 * takes the place of a peak that it is far from. */
double gx_device_peak_gbytes(const GxDevice *device);
double gx_device_peak_gflops(const GxDevice *device, GxType type);

/* Returns what multiply-adds alone reach at these rates, or NAN for integers. */
double gx_device_gflops_at(const GxDevice *device, const GxCardRates *rates, GxType type);

/* Returns a name such as "Hopper", or NULL for an unknown architecture. */
const char *gx_device_architecture(const GxDevice *device);

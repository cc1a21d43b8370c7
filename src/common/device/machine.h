/* Describes the computer that a runner is on: its CPU, its devices, and their current load. */
#pragma once

#include "common/device/device.h"

/* The device id of what runs on the CPU. It has no GxDevice. */
#define GX_CPU_ID "cpu"

typedef struct {
    char *name;
    char *vectors;  /* the widest vector instructions that the CPU variants use */
    gint64 threads; /* that this process may use */
    gint64 cores;   /* physical ones, among those threads */
    gint64 l1_bytes, l2_bytes, l3_bytes;
    gint64 memory_bytes;
    double clock_mhz;
} GxCpu;

typedef struct {
    GxCpu cpu;
    GPtrArray *devices;   /* GxDevice: the GPUs, then the emulator */
    char *driver_version; /* 580.65.06 */
    char *cuda_version;   /* the newest CUDA that the driver runs */
    char *no_gpu_reason;  /* NULL when a GPU can run kernels */
    char *host;           /* the user's name for a remote machine; NULL for the local one */
    double queued_ms;     /* how long its runner waited for Slurm, or NAN */
} GxMachine;

GxMachine *gx_machine_new(void);
GxMachine *gx_machine_ref(GxMachine *machine);
void gx_machine_unref(GxMachine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxMachine, gx_machine_unref)

/* Returns a copy of the machine that also has a copy of `device`, in place of any with its id. */
GxMachine *gx_machine_with_device(const GxMachine *machine, const GxDevice *device);

/* Adds the machine's members to `object`. */
void gx_machine_write(const GxMachine *machine, JsonObject *object);

/* As gx_machine_write(), without the cards' UUIDs. This is for files that get passed around. */
void gx_machine_write_anonymously(const GxMachine *machine, JsonObject *object);
GxMachine *gx_machine_from_json(JsonObject *object, GError **error);

/* Returns whether times from the two may be compared: they have the same host, CPU and GPUs. */
gboolean gx_machine_is_comparable(const GxMachine *a, const GxMachine *b);

/* Returns "host: text" for a remote machine, and otherwise the text. The caller frees it. */
char *gx_machine_prefix_host(const GxMachine *machine, const char *text);

/* Returns the device with this id, or NULL with an error that lists the ids. `emulator:PROFILE`
 * finds the emulator with that profile. The device belongs to the machine. */
const GxDevice *gx_machine_device(const GxMachine *machine, const char *id, GError **error);

/* Returns the fastest GPU that can run kernels, or else the emulator. */
const GxDevice *gx_machine_default_device(const GxMachine *machine);

/* Current readings. Each that the hardware does not report is NAN. */
typedef struct {
    double load_percent;
    double memory_used_bytes, memory_total_bytes;
    double temperature_celsius;
    double power_watts, power_limit_watts;
} GxTelemetry;

extern const GxField gx_telemetry_fields[];

GxTelemetry gx_telemetry_unknown(void);

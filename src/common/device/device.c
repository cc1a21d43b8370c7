#include "common/device/device.h"

#include "common/util/file.h"

#include <glib/gi18n.h>
#include <math.h>

/* The shares of its clocks' peak between which a real card's best rate lies. */
#define LEAST_REACHED 0.5
#define MOST_REACHED_OF_BANDWIDTH 1.0
#define MOST_REACHED_OF_ARITHMETIC 1.2 /* a card may exceed its typical clock */

#define FIELD(kind, member) GX_FIELD(GxDevice, kind, member)

static const GxField fields[] = {
    FIELD(STRING, id),
    FIELD(STRING, name),
    FIELD(STRING, uuid),
    FIELD(STRING, problem),
    FIELD(STRING, nvrtc_version),
    FIELD(STRING, profile),
    FIELD(STRING, profile_card),
    FIELD(STRING, profile_source),
    FIELD(INT, major),
    FIELD(INT, minor),
    FIELD(INT, sm_count),
    FIELD(INT, clock_khz),
    FIELD(INT, max_clock_khz),
    FIELD(INT, memory_clock_khz),
    FIELD(INT, memory_bus_bits),
    FIELD(INT, memory_bytes),
    FIELD(INT, l2_bytes),
    FIELD(INT, constant_bytes),
    FIELD(INT, shared_bytes_per_sm),
    FIELD(INT, shared_bytes_per_block),
    FIELD(INT, shared_bytes_per_block_optin),
    FIELD(INT, registers_per_sm),
    FIELD(INT, registers_per_block),
    FIELD(INT, warp_size),
    FIELD(INT, max_threads_per_block),
    FIELD(INT, max_threads_per_sm),
    FIELD(INT, max_blocks_per_sm),
    FIELD(SHAPE, max_block),
    FIELD(SHAPE, max_grid),
    FIELD(INT, copy_engines),
    FIELD(INT, f32_to_f64_ratio),
    FIELD(FLAG, integrated),
    FIELD(FLAG, watchdog),
    FIELD(FLAG, ecc),
    {0},
};

typedef struct {
    int major, minor;
    const char *name;
    int cores_per_sm;
} Architecture;

static const Architecture architectures[] = {
    {3, 0, "Kepler", 192},     {3, 2, "Kepler", 192},     {3, 5, "Kepler", 192},
    {3, 7, "Kepler", 192},     {5, 0, "Maxwell", 128},    {5, 2, "Maxwell", 128},
    {5, 3, "Maxwell", 128},    {6, 0, "Pascal", 64},      {6, 1, "Pascal", 128},
    {6, 2, "Pascal", 128},     {7, 0, "Volta", 64},       {7, 2, "Volta", 64},
    {7, 5, "Turing", 64},      {8, 0, "Ampere", 64},      {8, 6, "Ampere", 128},
    {8, 7, "Ampere", 128},     {8, 9, "Ada", 128},        {9, 0, "Hopper", 128},
    {10, 0, "Blackwell", 128}, {10, 1, "Blackwell", 128}, {10, 3, "Blackwell", 128},
    {11, 0, "Blackwell", 128}, {12, 0, "Blackwell", 128}, {12, 1, "Blackwell", 128},
};

static Architecture architecture_of(const GxDevice *device)
{
    for (gsize i = 0; i < G_N_ELEMENTS(architectures); i++)
        if (architectures[i].major == device->major && architectures[i].minor == device->minor)
            return architectures[i];
    return (Architecture){0};
}

GxDevice *gx_device_copy(const GxDevice *device)
{
    GxDevice *copy = g_memdup2(device, sizeof *device);
    for (const GxField *field = fields; field->name; field++)
        if (field->kind == GX_FIELD_STRING)
            G_STRUCT_MEMBER(char *, copy, field->offset) =
                g_strdup(G_STRUCT_MEMBER(char *, device, field->offset));
    copy->rates = g_memdup2(device->rates, sizeof *device->rates);
    return copy;
}

void gx_device_free(GxDevice *device)
{
    gx_fields_clear(fields, device);
    g_free(device->rates);
    g_free(device);
}

JsonObject *gx_device_to_json(const GxDevice *device)
{
    JsonObject *object = json_object_new();
    gx_json_set_string(object, "kind", device->kind == GX_DEVICE_CUDA ? "cuda" : "emulator");
    gx_fields_write(fields, device, object);

    /* The emulator has a card's limits, not its speed. */
    double real = device->kind == GX_DEVICE_CUDA ? 1 : NAN;
    int cores = gx_device_cores_per_sm(device);
    gx_json_set_string(object, "architecture", gx_device_architecture(device));
    if (cores > 0)
        json_object_set_int_member(object, "cores_per_sm", cores);
    else
        json_object_set_null_member(object, "cores_per_sm");
    gx_json_set_number(object, "peak_gbytes_per_s", real * gx_device_peak_gbytes(device));
    gx_json_set_number(object, "peak_gflops_f32",
                       real * gx_device_peak_gflops(device, GX_TYPE_F32));
    gx_json_set_number(object, "peak_gflops_f64",
                       real * gx_device_peak_gflops(device, GX_TYPE_F64));
    if (device->rates)
        gx_card_rates_write(device->rates, gx_json_add_object(object, "rates"));
    else
        json_object_set_null_member(object, "rates");
    return object;
}

gboolean gx_device_is_equal(const GxDevice *a, const GxDevice *b)
{
    g_autoptr(JsonObject) first = gx_device_to_json(a), second = gx_device_to_json(b);
    return json_object_equal(first, second);
}

GxDevice *gx_device_from_json(JsonObject *object)
{
    if (!gx_json_string(object, "id", NULL) || !gx_json_string(object, "name", NULL))
        return NULL;
    GxDevice *device = g_new0(GxDevice, 1);
    gboolean is_cuda = g_str_equal(gx_json_string(object, "kind", ""), "cuda");
    device->kind = is_cuda ? GX_DEVICE_CUDA : GX_DEVICE_EMULATOR;
    gx_fields_read(fields, device, object);
    JsonNode *member = json_object_get_member(object, "rates");
    if (member && !json_node_is_null(member)) {
        GxCardRates rates = gx_card_rates_read(gx_json_object(object, "rates"));
        device->rates = g_memdup2(&rates, sizeof rates);
    }
    return device;
}

const char *gx_device_profile_source(const GxDevice *device)
{
    const char *source = device->profile_source;
    return source && *source ? gettext(source) : source;
}

gint64 gx_device_max_shared_bytes(const GxDevice *device)
{
    return MAX(device->shared_bytes_per_block_optin, device->shared_bytes_per_block);
}

const char *gx_device_model(const GxDevice *device)
{
    return device->profile_card ? device->profile_card : device->name;
}

static gboolean is_from_file(const GxDevice *device)
{
    return device->profile && gx_file_has_extension(device->profile, ".json");
}

const char *gx_device_card(const GxDevice *device)
{
    if (!is_from_file(device))
        return gx_device_model(device);
    /* Translators: a card and its profile file, as in "NVIDIA H200 from lab.json" */
    g_autofree char *name = g_strdup_printf(C_("card and file", "%s from %s"),
                                            gx_device_model(device), device->profile);
    return g_intern_string(name);
}

gboolean gx_device_has_file_rates(const GxDevice *device)
{
    return device->rates && is_from_file(device);
}

int gx_device_capability(const GxDevice *device)
{
    return (int)(10 * device->major + device->minor);
}

const char *gx_device_validate(const GxDevice *device)
{
    /* The driver reports every value but the memory's size as an int. */
    for (const GxField *field = fields; field->name; field++) {
        gint64 value =
            field->kind == GX_FIELD_INT ? G_STRUCT_MEMBER(gint64, device, field->offset) : 0;
        if (value < 0 || (value > G_MAXINT && field->offset != offsetof(GxDevice, memory_bytes)))
            return field->name;
    }
    return NULL;
}

int gx_device_cores_per_sm(const GxDevice *device)
{
    return architecture_of(device).cores_per_sm;
}

const char *gx_device_architecture(const GxDevice *device)
{
    return architecture_of(device).name;
}

double gx_device_gflops_at(const GxDevice *device, const GxCardRates *rates, GxType type)
{
    if (gx_type_is_integer(type))
        return NAN;
    return 2 * (double)(device->warp_size * device->sm_count) * rates->clock_ghz /
           rates->instruction_cycles[gx_type_is_double(type) ? GX_INSTRUCTION_F64
                                                             : GX_INSTRUCTION_F32];
}

/* A profile whose rates have been edited is no longer described by its clocks. */
static double peak_or_edited_rate(double peak, double rate, double most_share)
{
    return rate > most_share * peak || rate < LEAST_REACHED * peak ? rate : peak;
}

double gx_device_peak_gbytes(const GxDevice *device)
{
    /* Data moves on both edges of the clock. An integrated GPU's bus and clock are not those of
     * the memory that it shares. */
    double peak = 2e-6 * (double)device->memory_clock_khz * (double)device->memory_bus_bits / 8;
    if (peak > 0 && gx_device_has_file_rates(device)) {
        const GxCardRates *rates = device->rates;
        double best = fmax(fmax(rates->dram_read_gbytes_per_s, rates->dram_write_gbytes_per_s),
                           rates->dram_copy_gbytes_per_s);
        peak = peak_or_edited_rate(peak, best, MOST_REACHED_OF_BANDWIDTH);
    }
    return peak > 0 && !device->integrated ? peak : NAN;
}

double gx_device_peak_gflops(const GxDevice *device, GxType type)
{
    gint64 clock_khz = device->max_clock_khz > 0 ? device->max_clock_khz : device->clock_khz;
    /* A fused multiply-add counts as two operations. */
    double peak =
        2e-6 * (double)clock_khz * (double)device->sm_count * gx_device_cores_per_sm(device);
    if (gx_types[type].peak == GX_PEAK_F64)
        peak /= (double)device->f32_to_f64_ratio;
    if (peak > 0 && gx_device_has_file_rates(device))
        peak = peak_or_edited_rate(peak, gx_device_gflops_at(device, device->rates, type),
                                   MOST_REACHED_OF_ARITHMETIC);
    return gx_types[type].peak != GX_PEAK_NONE && peak > 0 && isfinite(peak) ? peak : NAN;
}

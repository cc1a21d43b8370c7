#include "common/device/device-text.h"

#include "common/device/device-rates.h"
#include "common/util/format.h"
#include "common/util/text-table.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
    GArray *facts;
    const char *group;
} List;

static const struct {
    int since; /* compute capability, times ten */
    const char *name;
} features[] = {
    {30, N_("Warp shuffles")},
    {53, N_("Half-precision arithmetic")},
    {60, N_("Atomic addition of doubles")},
    {70, N_("Independent thread scheduling")},
    {70, N_("Tensor core instructions")},
    {80, N_("TF32 and bfloat16")},
    {80, N_("Asynchronous copies to shared memory")},
    {89, N_("FP8 on tensor cores")},
    {90, N_("Thread block clusters")},
};

static void clear_fact(gpointer fact)
{
    g_free(((GxDeviceFact *)fact)->value);
}

static void add(List *list, const char *label, const char *value)
{
    GxDeviceFact fact = {list->group, label, g_strdup(value ? value : _("unknown"))};
    g_array_append_val(list->facts, fact);
}

/* The drivers report what they do not know as zero. */
static void add_figure(List *list, const char *label, double value, GxText (*format)(double))
{
    add(list, label, value > 0 ? format(value).text : NULL);
}

static void add_count(List *list, const char *label, gint64 count)
{
    add_figure(list, label, (double)count, gx_format_count);
}

static void add_bytes(List *list, const char *label, gint64 bytes)
{
    add_figure(list, label, (double)bytes, gx_format_bytes);
}

static void add_flag(List *list, const char *label, gboolean flag)
{
    add(list, label, flag ? _("yes") : _("no"));
}

static GxText format_mhz(double mhz)
{
    return gx_text("%s MHz", gx_format_count(mhz).text);
}

static GxText format_bandwidth(double giga)
{
    return gx_format_rate(giga, "B/s");
}

static GxText format_flops(double giga)
{
    return gx_format_rate(giga, "FLOP/s");
}

const char *gx_device_text_headline_group(void)
{
    return _("At a glance");
}

static void add_hardware(List *list, const GxDevice *device)
{
    int cores = gx_device_cores_per_sm(device);
    gboolean has_maximum = device->max_clock_khz > 0;
    list->group = gx_device_text_headline_group();
    add_count(list, _("Multiprocessors (SMs)"), device->sm_count);
    add_count(list, _("CUDA cores"), device->sm_count * cores);
    add_bytes(list, device->integrated ? _("Memory, shared with the CPU") : _("Memory"),
              device->memory_bytes);
    add_figure(list, _("Peak bandwidth"), gx_device_peak_gbytes(device), format_bandwidth);
    add_figure(list, has_maximum ? _("Peak f32 rate") : _("Peak f32 rate at typical clock"),
               gx_device_peak_gflops(device, GX_TYPE_F32), format_flops);

    list->group = _("Processor");
    add(list, _("Architecture"), gx_device_architecture(device));
    add(list, _("Compute capability"),
        gx_text("%d.%d", (int)device->major, (int)device->minor).text);
    add_count(list, _("CUDA cores per SM"), cores);
    add_figure(list, _("Typical clock"), (double)device->clock_khz / 1000, format_mhz);
    if (has_maximum)
        add_figure(list, _("Highest clock"), (double)device->max_clock_khz / 1000, format_mhz);
    add_figure(list, has_maximum ? _("Peak f64 rate") : _("Peak f64 rate at typical clock"),
               gx_device_peak_gflops(device, GX_TYPE_F64), format_flops);
    add_count(list, _("Copy engines"), device->copy_engines);
    add_flag(list, _("Time limit on kernels"), device->watchdog);

    list->group = _("Memory");
    add_figure(list, _("Memory clock"), (double)device->memory_clock_khz / 1000, format_mhz);
    add_count(list, _("Bus width in bits"), device->memory_bus_bits);
    add_bytes(list, _("L2 cache"), device->l2_bytes);
    add_bytes(list, _("Shared memory per SM"), device->shared_bytes_per_sm);
    add_bytes(list, _("Constant memory"), device->constant_bytes);
    add_flag(list, _("Error correction"), device->ecc);
    add_flag(list, _("Shares the host’s memory"), device->integrated);
}

static void add_time(List *list, const char *label, double ns)
{
    add(list, label, gx_format_duration(ns / 1e6).text);
}

static void add_rates(List *list, const GxCardRates *rates, gboolean are_from_file)
{
    double ghz = rates->clock_ghz;
    list->group = are_from_file ? _("Rates in the profile file") : _("Measured by calibration");
    add_figure(list, _("Clock under load"), round(1e3 * ghz), format_mhz);
    add_time(list, _("Launching a kernel"), 1e3 * rates->launch_us);
    add_time(list, _("Starting a block"), rates->block_start_ns);
    add_figure(list, _("Reading DRAM"), rates->dram_read_gbytes_per_s, format_bandwidth);
    add_figure(list, _("Writing DRAM"), rates->dram_write_gbytes_per_s, format_bandwidth);
    add_figure(list, _("Reading L2"), rates->l2_read_gbytes_per_s, format_bandwidth);
    add_time(list, _("Latency of L1"), rates->l1_latency_cycles / ghz);
    add_time(list, _("Latency of L2"), rates->l2_latency_cycles / ghz);
    add_time(list, _("Latency of DRAM"), rates->dram_latency_cycles / ghz);
    add_time(list, _("An atomic addition at one address"), rates->atomic_same_address_ns);
    add_figure(list, _("Uploading from pinned memory"), rates->upload_gbytes_per_s,
               format_bandwidth);
    add_figure(list, _("Uploading from pageable memory"), rates->pageable_upload_gbytes_per_s,
               format_bandwidth);
}

static void add_limits(List *list, const GxDevice *device)
{
    list->group = _("Limits on a launch");
    add_count(list, _("Threads per block"), device->max_threads_per_block);
    add(list, _("Largest block"), gx_format_shape(&device->max_block).text);
    add(list, _("Largest grid"), gx_format_shape(&device->max_grid).text);
    add_count(list, _("Threads per warp"), device->warp_size);
    add_count(list, _("Threads per SM"), device->max_threads_per_sm);
    add_count(list, _("Blocks per SM"), device->max_blocks_per_sm);
    add_count(list, _("Registers per block"), device->registers_per_block);
    add_bytes(list, _("Shared memory per block"), device->shared_bytes_per_block);
    add_bytes(list, _("Shared memory per block, on request"), device->shared_bytes_per_block_optin);

    list->group = _("What its compute capability enables");
    for (gsize i = 0; i < G_N_ELEMENTS(features); i++) {
        int since = features[i].since;
        gboolean has = gx_device_capability(device) >= since;
        add(list, _(features[i].name),
            has ? _("yes") : gx_text(_("no, needs %d.%d"), since / 10, since % 10).text);
    }
}

static void add_software(List *list, const GxMachine *machine, const GxDevice *device)
{
    if (device->kind == GX_DEVICE_EMULATOR) {
        list->group = _("Profile");
        add(list, _("Card"), device->profile_card);
        add(list, _("Source"), gx_device_profile_source(device));
        return;
    }
    list->group = _("Software");
    add(list, _("Driver"), machine->driver_version);
    add(list, _("Newest CUDA that the driver runs"), machine->cuda_version);
    add(list, _("NVRTC compiler"), device->nvrtc_version ? device->nvrtc_version : _("missing"));
}

static void add_cpu(List *list, const GxCpu *cpu)
{
    list->group = gx_device_text_headline_group();
    add_count(list, _("Cores"), cpu->cores);
    add_count(list, _("Threads"), cpu->threads);
    add_bytes(list, _("Memory"), cpu->memory_bytes);
    add_figure(list, _("Clock"), cpu->clock_mhz, format_mhz);
    add(list, _("Vector instructions"), cpu->vectors);

    list->group = _("Caches");
    add_bytes(list, _("L1 data cache of a core"), cpu->l1_bytes);
    add_bytes(list, _("L2 cache"), cpu->l2_bytes);
    add_bytes(list, _("L3 cache"), cpu->l3_bytes);
}

static List new_list(void)
{
    List list = {.facts = g_array_new(FALSE, FALSE, sizeof(GxDeviceFact))};
    g_array_set_clear_func(list.facts, clear_fact);
    return list;
}

GArray *gx_device_text_facts(const GxMachine *machine, const GxDevice *device)
{
    List list = new_list();
    if (device) {
        add_hardware(&list, device);
        GxCardRates rates = gx_device_rates(device);
        if (device->rates && rates.is_calibrated)
            add_rates(&list, &rates, gx_device_has_file_rates(device));
        add_limits(&list, device);
        add_software(&list, machine, device);
    } else {
        add_cpu(&list, &machine->cpu);
    }
    return list.facts;
}

char *gx_device_text_summary(const GxMachine *machine, const GxDevice *device)
{
    if (!device)
        return g_strdup(_("The CPU, which runs the baselines that a GPU is compared with."));
    if (device->problem)
        return g_strdup(device->problem);
    if (device->kind == GX_DEVICE_EMULATOR)
        return g_strdup_printf(_("Runs kernels on the CPU within the limits of an %s. The figures "
                                 "below describe that card, not this computer."),
                               gx_device_card(device));
    return g_strdup(device == gx_machine_default_device(machine)
                        ? _("The fastest GPU in this computer, and so the default.")
                        : _("A GPU in this computer."));
}

const char *gx_device_text_basis(const GxDevice *device)
{
    gboolean is_calibrated = gx_device_rates(device).is_calibrated;
    if (is_calibrated && gx_device_has_file_rates(device))
        return _("Estimates for this card use the rates in its profile file, which may have been "
                 "edited. “Source” is what the file says of itself.");
    if (is_calibrated && device->rates)
        return _("Estimates for this card use rates that were measured on it.");
    if (is_calibrated)
        return _("Estimates for this card use rates that were measured on another of its model.");
    return _("This card has not been calibrated. Its estimates come from its specifications, and "
             "are less certain.");
}

const char *gx_device_text_watchdog_warning(void)
{
    return _("This GPU drives a display, whose watchdog may end any kernel that runs for more than "
             "2 seconds.");
}

static char *make_table(const GArray *facts)
{
    g_autoptr(GPtrArray) rows = gx_text_table_new();
    for (guint i = 0; i < facts->len; i++) {
        const GxDeviceFact *fact = &g_array_index(facts, GxDeviceFact, i);
        if (i == 0 || fact->group != fact[-1].group)
            gx_text_table_add(rows, fact->group, NULL);
        gx_text_table_add(rows, gx_text("  %s", fact->label).text, fact->value, NULL);
    }
    return gx_text_table_to_string(rows, "  ", "ll");
}

char *gx_device_text_rates(const GxCardRates *rates)
{
    List list = new_list();
    add_rates(&list, rates, FALSE);
    g_autoptr(GArray) facts = list.facts;
    return make_table(facts);
}

static void append_report(GString *text, const GxMachine *machine, const GxDevice *device)
{
    g_autoptr(GArray) facts = gx_device_text_facts(machine, device);
    g_autofree char *summary = gx_device_text_summary(machine, device), *table = make_table(facts);
    g_string_append_printf(text, "%s: %s\n%s\n", device ? device->id : GX_CPU_ID,
                           device ? device->name : machine->cpu.name, summary);
    if (device)
        g_string_append_printf(text, "%s\n", gx_device_text_basis(device));
    g_string_append_printf(text, "%s%s", table, device ? "\n" : "");
}

char *gx_device_text_report(const GxMachine *machine)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < machine->devices->len; i++)
        append_report(text, machine, machine->devices->pdata[i]);
    append_report(text, machine, NULL);
    g_string_replace(text, "\u00a0", " ", 0);
    return g_string_free(text, FALSE);
}

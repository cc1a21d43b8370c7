#include "common/device/rates-text.h"

#include "common/util/format.h"
#include "common/util/text-table.h"

#include <glib/gi18n.h>
#include <math.h>

static void add_time(GPtrArray *rows, const char *label, double ns)
{
    gx_text_table_add(rows, label, gx_format_duration(ns / 1e6).text, NULL);
}

static void add_bandwidth(GPtrArray *rows, const char *label, double gbytes_per_s)
{
    gx_text_table_add(rows, label, gx_format_rate(gbytes_per_s, "B/s").text, NULL);
}

char *gx_rates_text_table(const GxCardRates *rates)
{
    g_autoptr(GPtrArray) rows = gx_text_table_new();
    double ghz = rates->clock_ghz;
    gx_text_table_add(rows, _("Clock under load"),
                      gx_text("%s MHz", gx_format_count(round(1e3 * ghz)).text).text, NULL);
    add_time(rows, _("Launching a kernel"), 1e3 * rates->launch_us);
    add_time(rows, _("Starting a block"), rates->block_start_ns);
    add_bandwidth(rows, _("Reading DRAM"), rates->dram_read_gbytes_per_s);
    add_bandwidth(rows, _("Writing DRAM"), rates->dram_write_gbytes_per_s);
    add_bandwidth(rows, _("Reading L2"), rates->l2_read_gbytes_per_s);
    add_time(rows, _("Latency of shared memory"), rates->shared_latency_cycles / ghz);
    add_time(rows, _("Latency of L1"), rates->l1_latency_cycles / ghz);
    add_time(rows, _("Latency of L2"), rates->l2_latency_cycles / ghz);
    add_time(rows, _("Latency of DRAM"), rates->dram_latency_cycles / ghz);
    add_time(rows, _("An atomic addition at one address"), rates->atomic_same_address_ns);
    add_bandwidth(rows, _("Uploading from pinned memory"), rates->upload_gbytes_per_s);
    add_bandwidth(rows, _("Uploading from pageable memory"), rates->pageable_upload_gbytes_per_s);
    return gx_text_table_to_string(rows, "  ", "lr");
}

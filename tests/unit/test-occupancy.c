/* Compares our occupancy with NVIDIA's, from the toolkit's header and from a real card's driver. */
#include "support/helpers.h"

#include "common/device/occupancy.h"
#include "engine/cuda/cuda-backend.h"
#include "engine/cuda/device-query.h"
#include "engine/cuda/driver-api.h"
#include "engine/cuda/nvrtc.h"
#include "runner/build/point-source.h"
#include "runner/cu-file/ptx-listing.h"

#include <dlfcn.h>

static void test_known_cases(void)
{
    const GxDevice *h100 = gx_machine_device(test_machine(), "emulator:h100", NULL);
    GxOccupancy by_registers = gx_occupancy(h100, (GxBlockResources){256, 33}),
                by_shared = gx_occupancy(h100, (GxBlockResources){128, 16, 48 << 10});
    g_assert_cmpint(by_registers.blocks, ==, 6);
    g_assert_cmpint(by_registers.limit, ==, GX_LIMIT_REGISTERS);
    g_assert_cmpint(by_shared.blocks, ==, 4);
    g_assert_cmpfloat(by_shared.share, ==, 0.25);
    g_assert_cmpint(gx_occupancy(h100, (GxBlockResources){32, 16}).limit, ==, GX_LIMIT_BLOCKS);
    g_assert_cmpint(gx_occupancy(h100, (GxBlockResources){1024, 65}).blocks, ==, 0);
    GxWaves waves = gx_occupancy_waves(&by_shared, h100, 1100);
    g_assert_cmpfloat(waves.size, ==, 528);
    g_assert_cmpfloat(waves.tail, ==, 44);
}

typedef int (*Oracle)(const GxDevice *device, GxBlockResources needs);

static void assert_profile_agrees(const GxDevice *device, Oracle oracle)
{
    for (gint64 threads = 1; threads <= 1056; threads += 31)
        for (gint64 registers = 1; registers <= GX_MAX_REGISTERS; registers++)
            for (gint64 shared = 0; shared < 240 << 10; shared += 1 + shared / 5) {
                GxBlockResources needs = {threads, registers, shared};
                if (gx_occupancy(device, needs).blocks != oracle(device, needs))
                    g_error("%s, %d threads, %d registers, %d bytes: the header gives %d",
                            device->id, (int)threads, (int)registers, (int)shared,
                            oracle(device, needs));
            }
}

static void test_header(void)
{
    g_autofree char *nvcc = g_find_program_in_path("nvcc"), *flags = NULL;
    if (!nvcc) {
        g_test_skip("nvcc is not installed.");
        return;
    }
    g_assert_true(g_spawn_command_line_sync("pkg-config --cflags-only-I json-glib-1.0", &flags,
                                            NULL, NULL, NULL));
    g_autofree char
        *oracle = test_data_path("cuda-occupancy.cc"),
        *sources = test_project_path("src"),
        *line = g_strdup_printf(
            "nvcc -O2 -shared -cudart none -Xcompiler -fPIC -I '%s' %s '%s' -o oracle.so", sources,
            g_strstrip(flags), oracle);
    int status = -1;
    g_assert_true(g_spawn_command_line_sync(line, NULL, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    void *library = dlopen("./oracle.so", RTLD_NOW);
    g_assert_nonnull(library);

    guint profiles = 0;
    for (guint i = 0; i < test_machine()->devices->len; i++) {
        const GxDevice *device = test_machine()->devices->pdata[i];
        assert_profile_agrees(device, (Oracle)dlsym(library, "blocks_by_header"));
        profiles += device->profile_source != NULL;
    }
    g_assert_cmpuint(profiles, >=, 7);
    dlclose(library);
}

/* Returns the number of cases that were compared. */
static guint assert_driver_agrees(const GxDevice *device, const GxCompileResult *product,
                                  const char *entry)
{
    int (*ask)(int *, void *, int, size_t) = (int (*)(int *, void *, int, size_t))dlsym(
        dlopen("libcuda.so.1", RTLD_NOW), "cuOccupancyMaxActiveBlocksPerMultiprocessor");
    const GxDriver *driver = gx_driver_open(NULL);
    void *module = NULL, *function = NULL;
    g_assert_cmpint(driver->cuModuleLoadData(&module, g_bytes_get_data(product->image, NULL)), ==,
                    0);
    g_assert_cmpint(driver->cuModuleGetFunction(&function, module, entry), ==, 0);
    g_autoptr(JsonObject) resources = json_object_new();
    gx_ptx_listing_write_resources(product->log, entry, resources);
    gint64 fixed = gx_json_int(resources, "shared_bytes", -1),
           room = device->shared_bytes_per_block_optin - fixed;
    driver->cuFuncSetAttribute(function, GX_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                               (int)room);

    guint cases = 0;
    for (int threads = 1; threads <= device->max_threads_per_block; threads++) {
        for (gint64 dynamic = 0; dynamic <= room; dynamic = 3 * dynamic + 5000, cases++) {
            GxBlockResources needs = {threads, gx_json_int(resources, "registers", -1),
                                      fixed + dynamic};
            int blocks = -1;
            g_assert_cmpint(ask(&blocks, function, threads, dynamic), ==, 0);
            if (blocks != gx_occupancy(device, needs).blocks)
                g_error("%s, %d threads, %d registers, %d bytes: the driver gives %d", entry,
                        threads, (int)needs.registers, (int)needs.shared_bytes, blocks);
        }
    }
    driver->cuModuleUnload(module);
    return cases;
}

static void test_driver(void)
{
    const char *id = test_device("gpu");
    if (!id)
        return;
    const GxDevice *device = gx_machine_device(test_machine(), id, NULL);
    g_autofree char *runner = test_program("gpu-explorer-runner");
    GxBackend *backend = gx_cuda_open(gx_cuda_ordinal(id), NULL);
    g_autoptr(GxCompiler) compiler =
        gx_nvrtc_compiler_new(device, gx_driver_version(), runner, NULL);
    guint kernels = 0, cases = 0;
    for (const GxOperation *const *operation = gx_operations; *operation; operation++) {
        g_autoptr(GxJob) job =
            test_job("%s --device %s --variant all --size 1024", (*operation)->name, id);
        g_autoptr(GxReport) report = test_plan_report(job);
        for (guint i = 0; i < report->entries->len; i++) {
            const GxPoint *point = &gx_report_entry(report, i)->point;
            if (point->variant->kind != GX_VARIANT_KERNEL)
                continue;
            g_autoptr(GxSource) source = gx_point_source_new(point, NULL);
            source->mode = GX_COMPILE_RESOURCES;
            g_autoptr(GxCompileResult) product = compiler->compile(compiler, source, NULL, NULL);
            for (char **entry = product->names[0] ? product->names : source->entries; *entry;
                 entry++, kernels++)
                cases += assert_driver_agrees(device, product, *entry);
        }
    }
    g_test_message("%u kernels, %u cases", kernels, cases);
    g_assert_cmpuint(kernels, >, 50);
    backend->close(backend);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/occupancy/known-cases", test_known_cases);
    g_test_add_func("/occupancy/header", test_header);
    g_test_add_func("/occupancy/driver", test_driver);
    return test_run();
}

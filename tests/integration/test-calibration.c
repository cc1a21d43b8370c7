/* Profile files, the rates of cards that are not calibrated, and the command `calibrate`. */
#include "common/device/device-rates.h"
#include "common/device/profile.h"
#include "common/device/specified-rates.h"
#include "common/util/format.h"
#include "program/client/requests/calibrate-request.h"
#include "program/files/profile-file.h"
#include "support/helpers.h"

#include <math.h>
#include <signal.h>

#define assert_within_factor(value, expected, factor)                                              \
    g_assert_cmpfloat(fabs(log((value) / (expected))), <=, log(factor))

static const GxDevice *built_in(const char *name)
{
    GX_FOR_PTRS (const GxDevice, profile, gx_profiles_built_in())
        if (g_str_equal(profile->profile, name))
            return profile;
    g_assert_not_reached();
}

/* Writes the H200's profile, with one piece of its text replaced. */
static void write_edited(const char *path, const char *from, const char *to)
{
    g_autofree char *original = test_read_data("../../data/profiles/h200.json");
    g_autoptr(GString) text = g_string_new(original);
    g_assert_cmpuint(g_string_replace(text, from, to, 1), ==, 1);
    test_write_file(path, text->str);
}

static void assert_refused(const char *command, const char *reason)
{
    g_auto(TestOutput) output = test_cli("%s", command);
    assert_contains(output.err, reason);
    g_assert_cmpint(output.status, ==, 2);
}

/* What any card's rates must obey, however they were found. */
static void assert_plausible(const GxDevice *card, const GxCardRates *rates)
{
    g_assert_cmpstr(gx_card_rates_validate(rates), ==, NULL);
    double peak = gx_device_peak_gbytes(card);
    if (!isnan(peak)) {
        g_assert_cmpfloat(rates->dram_read_gbytes_per_s, <=, peak);
        g_assert_cmpfloat(rates->dram_read_gbytes_per_s, >, 0.6 * peak);
    }
    g_assert_cmpfloat(rates->l2_read_gbytes_per_s, >, rates->dram_read_gbytes_per_s);
    g_assert_cmpfloat(rates->l2_usable_bytes, <=, card->l2_bytes);
    g_assert_cmpfloat(rates->l1_latency_cycles, <, rates->l2_latency_cycles);
    g_assert_cmpfloat(rates->l2_latency_cycles, <, rates->dram_latency_cycles);
    const double *cycles = rates->instruction_cycles;
    g_assert_cmpfloat(rates->issue_cycles, <=, cycles[GX_INSTRUCTION_F32]);
    assert_within_factor(cycles[GX_INSTRUCTION_F32], 32.0 / gx_device_cores_per_sm(card), 1.2);
    assert_within_factor(cycles[GX_INSTRUCTION_F64] / cycles[GX_INSTRUCTION_F32],
                         (double)card->f32_to_f64_ratio, 1.3);
}

static void test_built_in(void)
{
    GX_FOR_PTRS (const GxDevice, card, gx_profiles_built_in()) {
        GxCardRates rates = gx_device_rates(card);
        assert_plausible(card, &rates);
        g_assert_cmpint(rates.is_calibrated, ==, card->rates != NULL);
    }
    g_assert_nonnull(built_in("h200")->rates);
}

/* The figures are those of gpu-benches for an A100 of 40 GB. */
static void test_specified_a100(void)
{
    GxCardRates rates = gx_specified_rates(built_in("a100"));
    assert_within_factor(rates.dram_read_gbytes_per_s, 1490, 1.05);
    assert_within_factor(rates.dram_copy_gbytes_per_s, 1381, 1.05);
    assert_within_factor(rates.l2_read_gbytes_per_s, 5300, 1.1);
    assert_within_factor(rates.l2_latency_cycles / rates.clock_ghz, 151, 1.1);
}

static void test_any_capability(void)
{
    for (int capability = 30; capability < 200; capability++) {
        GxDevice unknown = {.major = capability / 10, .minor = capability % 10};
        GxCardRates rates = gx_device_rates(&unknown);
        g_assert_cmpstr(gx_card_rates_validate(&rates), ==, NULL);
        g_assert_false(rates.is_calibrated);
    }
}

static void test_same_model(void)
{
    g_autoptr(GxDevice) card = gx_device_copy(built_in("h200"));
    g_clear_pointer(&card->rates, g_free);
    g_assert_true(gx_device_rates(card).is_calibrated);
    card->sm_count /= 2;
    g_assert_false(gx_device_rates(card).is_calibrated);
}

static void test_saved_without_a_rate(void)
{
    const GxDevice *card = built_in("h200");
    g_autoptr(JsonObject) object = gx_device_to_json(card);
    json_object_remove_member(gx_json_object(object, "rates"), "conflict_cycles");
    g_autoptr(GxDevice) saved = gx_device_from_json(object);
    g_assert_cmpstr(gx_device_validate(saved), ==, NULL);
    GxCardRates rates = gx_device_rates(saved);
    g_assert_cmpfloat(rates.conflict_cycles, ==, gx_specified_rates(card).conflict_cycles);
    g_assert_cmpfloat(rates.launch_us, ==, card->rates->launch_us);

    saved->rates->launch_us = -1;
    g_assert_false(gx_device_rates(saved).is_calibrated);
}

static void test_round_trip(void)
{
    const GxDevice *card = built_in("h200");
    g_assert_true(gx_profile_file_write(card, "copy.json", NULL));
    g_autoptr(GxDevice) copy = gx_profile_file_read("./copy.json", NULL);
    g_assert_cmpstr(copy->id, ==, "emulator:copy.json");
    g_assert_true(gx_profile_describes(copy, card));
    g_autoptr(JsonObject) before = gx_profile_to_json(card), after = gx_profile_to_json(copy);
    g_assert_true(json_object_equal(before, after));
}

static void test_damaged(void)
{
    static const char *const edits[][3] = {
        {"\"kind\": \"profile\",", "", "not the profile of a card"},
        {"\"format\": 1", "\"format\": 99", "newer"},
        {"\"NVIDIA H200\"", "\"\"", "“name”"},
        {"\"sm_count\": 132", "\"sm_count\": 0", "“sm_count” must be a whole number from 1 to"},
        {"\"sm_count\": 132", "\"sm_count\": \"132\"", "“sm_count”"},
        {"\"warp_size\": 32", "\"warp_size\": 64", "“warp_size”"},
        {"[1024, 1024, 64]", "[1024]", "“max_block”"},
        {"\"launch_us\": ", "\"launch_us\": -", "“launch_us”"},
        {"\"clock_ghz\"", "\"clock_mhz\"", "“clock_ghz”"},
        {"\"f64-pow\"", "\"pow\"", "“instruction_cycles”"},
        {"\"rates\": {", "\"rates\": {{", "JSON"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(edits); i++) {
        write_edited("bad.json", edits[i][0], edits[i][1]);
        g_autoptr(GError) error = NULL;
        g_assert_null(gx_profile_file_read("bad.json", &error));
        assert_contains(error->message, "bad.json");
        assert_contains(error->message, edits[i][2]);
    }
}

static void test_device_option(void)
{
    write_edited("class/our lab.json", "\"sm_count\": 132", "\"sm_count\": 77");
    g_auto(TestOutput) run = test_cli(
        "run vector-add --size 100 --variant naive --device 'emulator:class/our lab.json' --json");
    g_assert_cmpint(run.status, ==, 0);
    assert_contains(run.out, "\"device\": \"emulator:our lab.json\"");
    assert_contains(run.out, "\"sm_count\": 77");
    g_assert_null(strstr(run.out, "class/"));

    write_edited("lab.json", "\"sm_count\": 132", "\"sm_count\": 1");
    write_edited("class/lab.json", "\"sm_count\": 132", "\"sm_count\": 2");
    assert_refused("run copy --device emulator:lab.json,emulator:class/lab.json", "Rename one");
    assert_refused("run copy --device emulator:lab.json --save lab.json", "lab.json");
    assert_refused("inspect copy --device emulator:none.json", "Cannot read “none.json”");
}

static void test_refusals(void)
{
    test_use_mock_gpus("stub");
    assert_refused("calibrate --save made.json", "There is no GPU to calibrate.");
    g_assert_false(g_file_test("made.json", G_FILE_TEST_EXISTS));
    assert_refused("calibrate --device emulator:t4", "The emulator cannot be calibrated");
    assert_refused("calibrate --device cuda:3", "There is no device “cuda:3”.");
    assert_refused("calibrate --save made.txt", "must end in .json");
    assert_refused("calibrate --save no/folder.json", "no/folder.json");
    test_use_mock_gpus("13000 86:28 complete loaded");
    assert_refused("calibrate --save made.json", "is 80% busy with other work");
    g_assert_false(g_file_test("made.json", G_FILE_TEST_EXISTS));
    test_use_mock_gpus(NULL);
}

static void test_interrupt(void)
{
    test_use_mock_gpus("13000 86:28 complete stuck");
    test_write_file("lab.json", "the earlier profile");
    g_autofree char *program = test_program("gpu-explorer"), *err = NULL, *kept = NULL;
    g_autoptr(GSubprocess) process = g_subprocess_new(G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL, program,
                                                      "calibrate", "--save=lab.json", NULL);
    g_autoptr(GBytes) first_words =
        g_input_stream_read_bytes(g_subprocess_get_stderr_pipe(process), 9, NULL, NULL);
    g_assert_cmpmem(g_bytes_get_data(first_words, NULL), g_bytes_get_size(first_words), "Measuring",
                    9);
    g_subprocess_send_signal(process, SIGINT);
    g_assert_true(g_subprocess_communicate_utf8(process, NULL, NULL, NULL, &err, NULL));
    assert_contains(err, "The calibration was stopped, and nothing was saved.");
    g_assert_cmpint(g_subprocess_get_exit_status(process), ==, 130);
    g_assert_true(g_file_get_contents("lab.json", &kept, NULL, NULL));
    g_assert_cmpstr(kept, ==, "the earlier profile");
    test_use_mock_gpus(NULL);
}

static void test_saved(void)
{
    test_use_mock_gpus("13000 86:28 complete");
    g_autoptr(GxDevice) gpu = test_store_calibration();
    g_assert_true(gx_device_is_equal(test_machine()->devices->pdata[0], gpu));
    test_use_mock_gpus("13000 86:14 complete");
    g_assert_null(((const GxDevice *)test_machine()->devices->pdata[0])->rates);
    test_use_mock_gpus(NULL);
}

static void count_changes(GxCalibrateRequest *request, gpointer count)
{
    ++*(int *)count;
}

static void test_gpu(void)
{
    const char *id = test_device("gpu");
    if (!id)
        return;
    int changes = 0;
    g_autoptr(GxCalibrateRequest) request =
        gx_calibrate_request_start(test_client(), id, count_changes, &changes);
    while (request->outcome == GX_OUTCOME_RUNNING)
        g_main_context_iteration(NULL, TRUE);
    if (request->outcome == GX_OUTCOME_REFUSED || request->warning) {
        g_test_skip("The GPU is busy with other work.");
        return;
    }
    g_assert_cmpstr(request->message, ==, NULL);
    g_assert_cmpint(changes, >, 2);
    assert_plausible(request->profile, request->profile->rates);
    g_clear_pointer(&request, gx_calibrate_request_free);
    test_drop_client();
    g_assert_nonnull(gx_machine_device(test_machine(), id, NULL)->rates);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_autofree char *data = g_canonicalize_filename("data", NULL);
    g_setenv("XDG_DATA_HOME", data, TRUE);
    g_test_add_func("/calibration/built-in", test_built_in);
    g_test_add_func("/calibration/specified-a100", test_specified_a100);
    g_test_add_func("/calibration/any-capability", test_any_capability);
    g_test_add_func("/calibration/same-model", test_same_model);
    g_test_add_func("/calibration/saved-without-a-rate", test_saved_without_a_rate);
    g_test_add_func("/calibration/round-trip", test_round_trip);
    g_test_add_func("/calibration/damaged", test_damaged);
    g_test_add_func("/calibration/device-option", test_device_option);
    g_test_add_func("/calibration/refusals", test_refusals);
    g_test_add_func("/calibration/interrupt", test_interrupt);
    g_test_add_func("/calibration/saved", test_saved);
    g_test_add_func("/calibration/gpu", test_gpu);
    return test_run();
}

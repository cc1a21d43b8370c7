#include "engine/host/cpu-info.h"

#include <math.h>
#include <omp.h>
#include <sched.h>
#include <sys/utsname.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#define CPU_FOLDER "/sys/devices/system/cpu"

static char *read_text(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : NULL;
}

static double parse_number(const char *text)
{
    return text && g_ascii_isdigit(*text) ? g_ascii_strtod(text, NULL) : NAN;
}

static double read_number(const char *folder, const char *name)
{
    g_autofree char *text = read_text(folder, name);
    return parse_number(text);
}

/* Returns the value on the first "key: value" line of a file under /proc, or NULL. */
static char *proc_value(const char *name, const char *key)
{
    g_autofree char *text = read_text("/proc", name);
    g_autofree char *pattern = g_strdup_printf("^%s[ \t]*:[ \t]*(.+)$", key);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return text && g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static double proc_number(const char *name, const char *key)
{
    g_autofree char *text = proc_value(name, key);
    return parse_number(text);
}

/* Returns the tightest value of a limit, over this process's cgroup (version 2) and those above
 * it. */
static double cgroup_limit(double (*read_limit)(const char *folder))
{
    g_autofree char *group = proc_value("self/cgroup", "0:");
    g_autofree char *folder = g_build_filename("/sys/fs/cgroup", group, NULL);
    double limit = INFINITY;
    for (; g_str_has_prefix(folder, "/sys/fs/cgroup"); *strrchr(folder, '/') = '\0')
        limit = fmin(limit, read_limit(folder));
    return limit;
}

static double read_memory_limit(const char *folder)
{
    return read_number(folder, "memory.max");
}

static double read_cpu_limit(const char *folder)
{
    g_autofree char *text = read_text(folder, "cpu.max");
    const char *period = text ? strchr(text, ' ') : NULL;
    return period ? parse_number(text) / parse_number(period + 1) : NAN;
}

const GxCpuVectors *gx_cpu_vectors(void)
{
#ifdef __x86_64__
    /* The operations' meson.build compiles the linked CPU variants with the same flags, but for
     * the one for half precision. */
    static const char *const avx512[] = {"-mavx512f", "-mavx512vl", "-mavx512dq",
                                         "-mfma",     "-mf16c",     "-mprefer-vector-width=512",
                                         NULL};
    static const char *const avx2[] = {"-mavx2", "-mfma", "-mf16c", NULL};
    static const GxCpuVectors choices[] = {
        {"AVX-512", 64, avx512}, {"AVX2", 32, avx2}, {"SSE2", 16, avx2 + 3}};

    double most = parse_number(g_getenv("GPU_EXPLORER_VECTOR_BYTES"));
    unsigned unused = 0, features = 0;
    if (most < 32 || !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__get_cpuid(1, &unused, &unused, &features, &unused) || !(features & bit_F16C))
        return &choices[2];
    if (most < 64 || !__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512dq"))
        return &choices[1];
    return &choices[0];
#else
    static const char *const no_flags[] = {NULL};
    static const GxCpuVectors portable = {"128-bit", 16, no_flags};
    return &portable;
#endif
}

int gx_cpu_threads(void)
{
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                    : (int)g_get_num_processors();
    double asked = parse_number(g_getenv("OMP_NUM_THREADS"));
    return (int)fmax(1, fmin(fmin(count, asked), ceil(cgroup_limit(read_cpu_limit))));
}

void gx_cpu_spread_threads(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        CPU_COUNT(&allowed) != omp_get_max_threads())
        return;
#pragma omp parallel
    {
        cpu_set_t single;
        CPU_ZERO(&single);
        for (int cpu = 0, seen = 0; cpu < CPU_SETSIZE; cpu++)
            if (CPU_ISSET(cpu, &allowed) && seen++ == omp_get_thread_num())
                CPU_SET(cpu, &single);
        sched_setaffinity(0, sizeof single, &single);
#pragma omp barrier
        sched_setaffinity(0, sizeof allowed, &allowed);
    }
}

void gx_cpu_end_threads(void)
{
    omp_pause_resource_all(omp_pause_hard);
}

double gx_cpu_available_memory(void)
{
    return fmin(1024 * proc_number("meminfo", "MemAvailable"), cgroup_limit(read_memory_limit));
}

/* Counts the physical cores among the CPUs that this process may use. */
static gint64 count_cores(void)
{
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    g_autoptr(GHashTable) cores = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < CPU_SETSIZE; i++) {
        if (!CPU_ISSET(i, &allowed))
            continue;
        g_autofree char *name = g_strdup_printf("cpu%d/topology/thread_siblings_list", i);
        char *siblings = read_text(CPU_FOLDER, name);
        g_hash_table_add(cores, siblings ? siblings : g_strdup(name));
    }
    return g_hash_table_size(cores);
}

static void describe_caches(GxCpu *cpu)
{
    gint64 *sizes[] = {&cpu->l1_bytes, &cpu->l2_bytes, &cpu->l3_bytes};
    for (int i = 0; i < 5; i++) {
        g_autofree char *folder = g_strdup_printf(CPU_FOLDER "/cpu0/cache/index%d", i);
        g_autofree char *type = read_text(folder, "type");
        double level = read_number(folder, "level"), kib = read_number(folder, "size");
        if (level >= 1 && level <= 3 && kib > 0 && g_strcmp0(type, "Instruction") != 0)
            *sizes[(int)level - 1] = (gint64)kib * 1024;
    }
}

void gx_cpu_describe(GxCpu *cpu)
{
    struct utsname system;
    cpu->name = proc_value("cpuinfo", "model name");
    if (!cpu->name)
        cpu->name = g_strdup(uname(&system) == 0 ? system.machine : "CPU");
    cpu->vectors = g_strdup(gx_cpu_vectors()->name);
    cpu->threads = gx_cpu_threads();
    cpu->cores = MIN(count_cores(), cpu->threads);
    cpu->memory_bytes =
        (gint64)fmin(1024 * proc_number("meminfo", "MemTotal"), cgroup_limit(read_memory_limit));
    cpu->clock_mhz = read_number(CPU_FOLDER, "cpu0/cpufreq/cpuinfo_max_freq") / 1000;
    if (isnan(cpu->clock_mhz))
        cpu->clock_mhz = proc_number("cpuinfo", "cpu MHz");
    describe_caches(cpu);
}

static double read_load(void)
{
    static double last_idle, last_total;
    g_autofree char *text = read_text("/proc", "stat");
    if (!text || !g_str_has_prefix(text, "cpu "))
        return NAN;

    /* user, nice, system, idle, iowait, irq, softirq, steal */
    double idle = 0, total = 0;
    char *at = text + strlen("cpu ");
    for (int i = 0; i < 8; i++) {
        double ticks = g_ascii_strtod(at, &at);
        total += ticks;
        idle += i == 3 || i == 4 ? ticks : 0;
    }
    double load = last_total > 0 ? 100 * (1 - (idle - last_idle) / (total - last_total)) : NAN;
    last_idle = idle;
    last_total = total;
    return load;
}

static double read_temperature(void)
{
    for (int i = 0; i < 32; i++) {
        g_autofree char *folder = g_strdup_printf("/sys/class/hwmon/hwmon%d", i);
        g_autofree char *name = read_text(folder, "name");
        if (name &&
            g_strv_contains((const char *[]){"coretemp", "k10temp", "cpu_thermal", NULL}, name))
            return read_number(folder, "temp1_input") / 1000;
    }
    return NAN;
}

GxTelemetry gx_cpu_telemetry(void)
{
    GxTelemetry telemetry = gx_telemetry_unknown();
    telemetry.load_percent = read_load();
    telemetry.memory_total_bytes = 1024 * proc_number("meminfo", "MemTotal");
    telemetry.memory_used_bytes =
        telemetry.memory_total_bytes - 1024 * proc_number("meminfo", "MemAvailable");
    telemetry.temperature_celsius = read_temperature();
    return telemetry;
}

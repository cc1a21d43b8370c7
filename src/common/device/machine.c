#include "common/device/machine.h"

#include "common/util/error.h"
#include "common/util/for-each.h"
#include "common/util/strv.h"

#include <glib/gi18n.h>
#include <math.h>

static const GxField cpu_fields[] = {
    GX_FIELD(GxCpu, STRING, name),      GX_FIELD(GxCpu, STRING, vectors),
    GX_FIELD(GxCpu, INT, threads),      GX_FIELD(GxCpu, INT, cores),
    GX_FIELD(GxCpu, INT, l1_bytes),     GX_FIELD(GxCpu, INT, l2_bytes),
    GX_FIELD(GxCpu, INT, l3_bytes),     GX_FIELD(GxCpu, INT, memory_bytes),
    GX_FIELD(GxCpu, NUMBER, clock_mhz), {0},
};

static const GxField machine_fields[] = {
    GX_FIELD(GxMachine, STRING, driver_version), GX_FIELD(GxMachine, STRING, cuda_version),
    GX_FIELD(GxMachine, STRING, no_gpu_reason),  GX_FIELD(GxMachine, STRING, host),
    GX_FIELD(GxMachine, NUMBER, queued_ms),      {0},
};

const GxField gx_telemetry_fields[] = {
    GX_FIELD(GxTelemetry, NUMBER, load_percent),
    GX_FIELD(GxTelemetry, NUMBER, memory_used_bytes),
    GX_FIELD(GxTelemetry, NUMBER, memory_total_bytes),
    GX_FIELD(GxTelemetry, NUMBER, temperature_celsius),
    GX_FIELD(GxTelemetry, NUMBER, power_watts),
    GX_FIELD(GxTelemetry, NUMBER, power_limit_watts),
    {0},
};

GxTelemetry gx_telemetry_unknown(void)
{
    return (GxTelemetry){NAN, NAN, NAN, NAN, NAN, NAN};
}

GxMachine *gx_machine_new(void)
{
    GxMachine *machine = g_atomic_rc_box_new0(GxMachine);
    machine->devices = g_ptr_array_new_with_free_func((GDestroyNotify)gx_device_free);
    machine->queued_ms = NAN;
    return machine;
}

GxMachine *gx_machine_ref(GxMachine *machine)
{
    return g_atomic_rc_box_acquire(machine);
}

static void clear_machine(gpointer data)
{
    GxMachine *machine = data;
    gx_fields_clear(cpu_fields, &machine->cpu);
    gx_fields_clear(machine_fields, machine);
    g_ptr_array_unref(machine->devices);
}

void gx_machine_unref(GxMachine *machine)
{
    g_atomic_rc_box_release_full(machine, clear_machine);
}

GxMachine *gx_machine_with_device(const GxMachine *machine, const GxDevice *device)
{
    GxMachine *copy = gx_machine_new();
    g_autoptr(JsonObject) cpu = json_object_new(), rest = json_object_new();
    gx_fields_write(cpu_fields, &machine->cpu, cpu);
    gx_fields_read(cpu_fields, &copy->cpu, cpu);
    gx_fields_write(machine_fields, machine, rest);
    gx_fields_read(machine_fields, copy, rest);

    gboolean is_added = FALSE;
    GX_FOR_PTRS (const GxDevice, old, machine->devices) {
        gboolean is_replaced = g_str_equal(old->id, device->id);
        g_ptr_array_add(copy->devices, gx_device_copy(is_replaced ? device : old));
        is_added |= is_replaced;
    }
    if (!is_added)
        g_ptr_array_add(copy->devices, gx_device_copy(device));
    return copy;
}

void gx_machine_write(const GxMachine *machine, JsonObject *object)
{
    gx_fields_write(cpu_fields, &machine->cpu, gx_json_add_object(object, "cpu"));
    gx_fields_write(machine_fields, machine, object);
    const GxDevice *preferred = gx_machine_default_device(machine);
    gx_json_set_string(object, "default_device", preferred ? preferred->id : NULL);
    JsonArray *devices = gx_json_add_array(object, "devices");
    GX_FOR_PTRS (const GxDevice, device, machine->devices)
        json_array_add_object_element(devices, gx_device_to_json(device));
}

void gx_machine_write_anonymously(const GxMachine *machine, JsonObject *object)
{
    gx_machine_write(machine, object);
    for (guint i = 0; i < gx_json_length(object, "devices"); i++)
        json_object_remove_member(gx_json_object_at(object, "devices", i), "uuid");
}

GxMachine *gx_machine_from_json(JsonObject *object, GError **error)
{
    g_autoptr(GxMachine) machine = gx_machine_new();
    gx_fields_read(cpu_fields, &machine->cpu, gx_json_object(object, "cpu"));
    gx_fields_read(machine_fields, machine, object);
    for (guint i = 0; i < gx_json_length(object, "devices"); i++) {
        GxDevice *device = gx_device_from_json(gx_json_object_at(object, "devices", i));
        if (!device)
            return gx_refuse_null(error, _("Device %u has no id or no name."), i + 1);
        g_ptr_array_add(machine->devices, device);
        const char *bad_member = gx_device_validate(device);
        if (bad_member)
            return gx_refuse_null(error, _("Device %u: “%s” is missing or has a wrong value."),
                                  i + 1, bad_member);
    }
    if (!machine->cpu.name && machine->devices->len == 0)
        return gx_refuse_null(error, _("The description of the machine is missing."));
    if (!machine->cpu.name || machine->devices->len == 0)
        return gx_json_refuse_null(error,
                                   machine->cpu.name ? "machine.devices" : "machine.cpu.name");
    return g_steal_pointer(&machine);
}

static char *list_hardware(const GxMachine *machine)
{
    GString *list = g_string_new(machine->cpu.name);
    g_string_append_printf(list, "\n%d", (int)machine->cpu.threads);
    GX_FOR_PTRS (const GxDevice, device, machine->devices)
        if (device->kind == GX_DEVICE_CUDA)
            g_string_append_printf(list, "\n%s", device->name);
    return g_string_free(list, FALSE);
}

gboolean gx_machine_is_comparable(const GxMachine *a, const GxMachine *b)
{
    g_autofree char *first = list_hardware(a), *second = list_hardware(b);
    return g_str_equal(first, second) && g_strcmp0(a->host, b->host) == 0;
}

char *gx_machine_prefix_host(const GxMachine *machine, const char *text)
{
    return machine->host ? g_strdup_printf("%s: %s", machine->host, text) : g_strdup(text);
}

const GxDevice *gx_machine_device(const GxMachine *machine, const char *id, GError **error)
{
    g_autoptr(GStrvBuilder) known = g_strv_builder_new();
    GX_FOR_PTRS (const GxDevice, device, machine->devices) {
        g_autofree char *alias = g_strconcat("emulator:", device->profile, NULL);
        if (g_str_equal(id, device->id) || (device->profile && g_str_equal(id, alias)))
            return device;
        g_strv_builder_add(known, device->id);
        if (device->profile && !g_str_equal(alias, device->id))
            g_strv_builder_add(known, alias);
    }

    g_auto(GStrv) ids = g_strv_builder_end(known);
    g_autofree char *choices = gx_strv_join((const char *const *)ids);
    if (g_str_has_prefix(id, "cuda") && machine->no_gpu_reason)
        return gx_refuse_null(error, _("There is no device “%s”. %s Choose from: %s."), id,
                              machine->no_gpu_reason, choices);
    return gx_refuse_null(error, _("There is no device “%s”. Choose from: %s."), id, choices);
}

static double speed_of(const GxDevice *device)
{
    if (device->kind == GX_DEVICE_EMULATOR)
        return 0;
    if (device->problem)
        return -1;
    /* For this ranking alone, an unknown architecture counts as one like the newest. */
    int cores = gx_device_cores_per_sm(device);
    return 1 + (double)device->sm_count * (double)device->clock_khz * (cores ? cores : 128);
}

const GxDevice *gx_machine_default_device(const GxMachine *machine)
{
    const GxDevice *best = NULL;
    GX_FOR_PTRS (const GxDevice, device, machine->devices)
        if (!best || speed_of(device) > speed_of(best))
            best = device;
    return best;
}

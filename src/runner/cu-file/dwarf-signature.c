#include "runner/cu-file/dwarf-signature.h"

#include "common/util/error.h"
#include "common/util/format.h"
#include "engine/host/dwarf-debug-info.h"

#include <dwarf.h>
#include <glib/gi18n.h>

static gsize size_of(Dwarf_Die *type)
{
    Dwarf_Word size = 0;
    dwarf_aggregate_size(type, &size);
    return size;
}

static gboolean is_part(Dwarf_Die *child)
{
    return dwarf_tag(child) == DW_TAG_inheritance ||
           (dwarf_tag(child) == DW_TAG_member && !dwarf_hasattr(child, DW_AT_declaration));
}

static gboolean is_const(Dwarf_Die *entry)
{
    for (Dwarf_Die type = *entry;
         gx_debug_type_of(&type, &type) && dwarf_tag(&type) != DW_TAG_pointer_type;)
        if (dwarf_tag(&type) == DW_TAG_const_type)
            return TRUE;
    return FALSE;
}

/* Returns the entry's type as it would be written in a declaration. */
static GxText type_to_string(Dwarf_Die *entry)
{
    static const char *const usual[][2] = {
        {"long unsigned int", "unsigned long"},   {"long long unsigned int", "unsigned long long"},
        {"short unsigned int", "unsigned short"}, {"long int", "long"},
        {"long long int", "long long"},           {"short int", "short"},
    };
    Dwarf_Die type, inner;
    if (!gx_debug_type_of(entry, &type))
        return gx_text("void");
    const char *name = dwarf_diename(&type);
    for (gsize i = 0; name && i < G_N_ELEMENTS(usual); i++)
        name = g_str_equal(name, usual[i][0]) ? usual[i][1] : name;
    if (name)
        return gx_text("%.60s", name);

    GxText text = type_to_string(&type);
    if (dwarf_tag(&type) == DW_TAG_pointer_type)
        return gx_text(strchr(text.text, '[') ? "%s" : "%s *", text.text);
    if (dwarf_tag(&type) == DW_TAG_const_type && !strchr(text.text, '*') &&
        !strstr(text.text, "const "))
        return gx_text("const %s", text.text);
    if (dwarf_tag(&type) != DW_TAG_array_type)
        return gx_debug_type_of(&type, &inner) ? text : gx_text("struct");
    FOR_EACH_CHILD (range, &type)
        text = gx_text("%s[%lu]", text.text, gx_debug_info_number(&range, DW_AT_upper_bound) + 1);
    return text;
}

static gboolean read_number(Dwarf_Die *type, GxKernelParam *param)
{
    Dwarf_Word encoding = gx_debug_info_number(type, DW_AT_encoding);
    gboolean is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
    GxTypeKind kind = encoding == DW_ATE_float ? GX_KIND_FLOAT
                      : is_signed              ? GX_KIND_SIGNED
                                               : GX_KIND_UNSIGNED;
    if ((dwarf_tag(type) != DW_TAG_base_type && dwarf_tag(type) != DW_TAG_enumeration_type) ||
        !gx_type_find(kind, size_of(type), &param->type))
        return FALSE;
    param->is_bool = encoding == DW_ATE_boolean;
    return TRUE;
}

/* Adds the count of the numbers in a type to the parameter's width. Returns FALSE if the type holds
 * anything but numbers. */
static gboolean count_numbers(Dwarf_Die *type, GxKernelParam *param)
{
    Dwarf_Die inner;
    GxKernelParam leaf = {0};
    if (read_number(type, &leaf)) {
        param->is_opaque |= param->width > 0 && leaf.type != param->type;
        param->type = leaf.type;
        param->is_bool = leaf.is_bool;
        param->width++;
        return TRUE;
    }
    if (!gx_debug_is_struct(type))
        return dwarf_tag(type) == DW_TAG_array_type && gx_debug_bare_type_of(type, &inner) &&
               count_numbers(&inner, param);
    FOR_EACH_CHILD (part, type) {
        if (is_part(&part) &&
            !(gx_debug_bare_type_of(&part, &inner) && count_numbers(&inner, param)))
            return FALSE;
    }
    return TRUE;
}

/* Reads the type of the elements that `pointer` points to. If they are arrays, the first extent
 * becomes the shape's first axis, and the others multiply into its second. */
static gboolean read_elements(Dwarf_Die *pointer, GxKernelParam *param, GxShape *shape)
{
    Dwarf_Die type;
    param->is_const = is_const(pointer);
    param->type = GX_TYPE_U8;
    param->width = 1;
    if (!gx_debug_bare_type_of(pointer, &type))
        return TRUE;
    for (; dwarf_tag(&type) == DW_TAG_array_type; gx_debug_bare_type_of(&type, &type)) {
        FOR_EACH_CHILD (range, &type) {
            guint axis = MIN(shape->rank, 1);
            shape->n[axis] =
                gx_shape_at(shape, axis) * (gx_debug_info_number(&range, DW_AT_upper_bound) + 1);
            shape->rank = axis + 1;
        }
    }
    param->width = 0;
    if (!count_numbers(&type, param))
        return FALSE;
    if (param->is_opaque || param->width == 0)
        param->type = GX_TYPE_U8;
    param->is_bool &= !param->is_opaque;
    param->width = (gint64)MAX(size_of(&type) / gx_types[param->type].size, 1);
    return TRUE;
}

static gboolean add_param(GxSignature *signature, GxKernelParam param, const char *name,
                          Dwarf_Die *entry, GError **error)
{
    if (signature->params->len == GX_MAX_KERNEL_PARAMS)
        return gx_refuse(error, _("A kernel may take %d values."), GX_MAX_KERNEL_PARAMS);
    param.name = g_strdup(name);
    param.declared = g_strdup(type_to_string(entry).text);
    g_array_append_val(signature->params, param);
    return TRUE;
}

typedef struct {
    GxSignature *signature;
    gboolean takes_anything;  /* as for gx_dwarf_signature_read_probes() */
    const char *const *names; /* for the parameters of a function's type, which have none */
} Reader;

/* Returns FALSE for a pointer to a function. */
static gboolean read_opaque_elements(Dwarf_Die *pointer, GxKernelParam *param)
{
    Dwarf_Die type;
    if (!gx_debug_bare_type_of(pointer, &type) || dwarf_tag(&type) == DW_TAG_subroutine_type)
        return FALSE;
    param->type = GX_TYPE_U8;
    param->width = (gint64)MAX(size_of(&type), 1);
    param->is_bool = FALSE;
    return param->is_opaque = TRUE;
}

/* `entry` is the parameter, member or array that has the value's type. */
static gboolean add_value(const Reader *reader, const char *name, Dwarf_Die *entry, gsize offset,
                          GError **error)
{
    GxSignature *signature = reader->signature;
    Dwarf_Die type, element;
    GxKernelParam param = {.width = 1, .offset = (gint64)offset};
    gx_debug_bare_type_of(entry, &type);
    if (dwarf_tag(&type) == DW_TAG_pointer_type &&
        (read_elements(&type, &param, &(GxShape){0}) ||
         (reader->takes_anything && read_opaque_elements(&type, &param)))) {
        param.kind = GX_PARAM_ARRAY;
        return add_param(signature, param, name, entry, error);
    }
    if (read_number(&type, &param) && !dwarf_hasattr(entry, DW_AT_bit_size) &&
        (reader->takes_anything ||
         !g_regex_match_simple("cuda(Texture|Surface)Object_t|CUtexObject",
                               type_to_string(entry).text, 0, 0)))
        return add_param(signature, param, name, entry, error);

    gboolean is_added = gx_debug_is_struct(&type) || dwarf_tag(&type) == DW_TAG_array_type;
    if (!is_added)
        return reader->takes_anything ||
               gx_refuse(error,
                         _("“%s” is %s, which cannot be given a value here. A kernel may take "
                           "numbers, pointers to them, and structs of both."),
                         name, type_to_string(entry).text);
    gsize each = !gx_debug_is_struct(&type) && gx_debug_bare_type_of(&type, &element)
                     ? size_of(&element)
                     : 0;
    for (gsize i = 0; is_added && each > 0 && i < size_of(&type) / each; i++)
        is_added =
            add_value(reader, gx_text("%s[%zu]", name, i).text, &type, offset + i * each, error);
    FOR_EACH_CHILD (part, &type) {
        const char *member = dwarf_diename(&part);
        if (is_added && is_part(&part))
            is_added =
                add_value(reader, member ? gx_text("%s.%s", name, member).text : name, &part,
                          offset + gx_debug_info_number(&part, DW_AT_data_member_location), error);
    }
    return is_added;
}

/* Each parameter starts at a multiple of 16 bytes, which suits every type. */
static gboolean add_parameters(const Reader *reader, Dwarf_Die *function, guint *end,
                               GError **error)
{
    GxSignature *signature = reader->signature;
    FOR_EACH_CHILD (parameter, function) {
        Dwarf_Die type;
        if (dwarf_tag(&parameter) == DW_TAG_GNU_formal_parameter_pack &&
            !add_parameters(reader, &parameter, end, error))
            return FALSE;
        if (dwarf_tag(&parameter) != DW_TAG_formal_parameter ||
            !gx_debug_bare_type_of(&parameter, &type))
            continue;
        guint offset = *end;
        if (offset + size_of(&type) > GX_MAX_PARAMETER_BYTES ||
            signature->offsets->len == GX_MAX_KERNEL_PARAMS)
            return gx_refuse(error, _("A kernel’s parameters may take %s."),
                             gx_format_bytes(GX_MAX_PARAMETER_BYTES).text);
        *end += (size_of(&type) + 15) / 16 * 16;
        g_array_append_val(signature->offsets, offset);
        const char *name = dwarf_diename(&parameter);
        if (reader->names && signature->offsets->len <= g_strv_length((char **)reader->names))
            name = reader->names[signature->offsets->len - 1];
        if (!add_value(reader, name && *name ? name : gx_text("_%u", signature->offsets->len).text,
                       &parameter, offset, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean find_entry(Dwarf_Die *parent, int tag, const char *name, Dwarf_Die *found)
{
    FOR_EACH_CHILD (entry, parent) {
        const char *entry_name = dwarf_diename(&entry);
        *found = entry;
        if ((dwarf_tag(&entry) == DW_TAG_namespace || dwarf_tag(&entry) == DW_TAG_lexical_block) &&
            find_entry(&entry, tag, name, found))
            return TRUE;
        if (dwarf_tag(&entry) == tag && entry_name && strcspn(entry_name, "<") == strlen(name) &&
            g_str_has_prefix(entry_name, name) &&
            (tag == DW_TAG_variable || dwarf_hasattr(&entry, DW_AT_low_pc)))
            return TRUE;
    }
    return FALSE;
}

static gboolean add_variable(GxSignature *signature, const char *name, Dwarf_Die *entry,
                             GError **error)
{
    Dwarf_Die pointer;
    GxKernelParam param = {.kind = GX_PARAM_GLOBAL};
    if (!gx_debug_bare_type_of(entry, &pointer) || !read_elements(&pointer, &param, &param.shape) ||
        param.is_const || gx_signature_find_param(signature, name))
        return TRUE;
    if (param.width > 1 || param.shape.rank == 0)
        param.shape.n[param.shape.rank++] = param.width;
    return add_param(signature, param, name, &pointer, error);
}

gboolean gx_dwarf_signature_read(GxSignature *signature, const char *object, const char *name,
                                 const char *const *variables, GError **error)
{
    Dwfl_Module *module = NULL;
    g_autoptr(Dwfl) session = gx_debug_info_open(object, &module);
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = session ? dwfl_module_nextcu(module, NULL, &bias) : NULL, entry;
    if (!unit || !find_entry(unit, DW_TAG_subprogram, name, &entry))
        return gx_refuse(error, _("“%s” is declared, but the file does not define it."),
                         signature->kernel);
    gboolean is_read =
        add_parameters(&(Reader){.signature = signature}, &entry, &(guint){0}, error);
    Dwarf_Die bounds;
    if (find_entry(&entry, DW_TAG_variable, GX_LAUNCH_BOUNDS, &bounds) &&
        gx_debug_bare_type_of(&bounds, &bounds))
        signature->max_threads = (gint64)size_of(&bounds) - 1;
    for (guint i = 0; is_read && variables[i]; i++)
        if (find_entry(unit, DW_TAG_variable, gx_text("gx_variable_%u", i).text, &entry))
            is_read = add_variable(signature, variables[i], &entry, error);
    return is_read;
}

void gx_dwarf_signature_read_probes(GxSignature *signature, const char *object, guint number,
                                    const char *const *names, const char *const *variables)
{
    Dwfl_Module *module = NULL;
    g_autoptr(Dwfl) session = gx_debug_info_open(object, &module);
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = session ? dwfl_module_nextcu(module, NULL, &bias) : NULL, entry, function;
    if (!unit)
        return;
    if (find_entry(unit, DW_TAG_variable, gx_text(GX_KERNEL_PROBE "%u", number).text, &entry) &&
        gx_debug_bare_type_of(&entry, &entry) && gx_debug_bare_type_of(&entry, &function))
        add_parameters(&(Reader){.signature = signature, .takes_anything = TRUE, .names = names},
                       &function, &(guint){0}, NULL);
    for (guint i = 0; variables[i]; i++)
        if (find_entry(unit, DW_TAG_variable, gx_text(GX_VARIABLE_PROBE "%u", i).text, &entry))
            add_variable(signature, variables[i], &entry, NULL);
}

#include "engine/counter/code/gimple-parser.h"

#include "engine/counter/code/gimple-types.h"
#include "engine/emulator/counted-assembly.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.$"

typedef struct {
    GxGimple *gimple;
    GxGimpleFunction *function;
    /* For this function: */
    GHashTable *declared; /* name → GxGimpleValue */
    GHashTable *values;   /* name → 1 + index */
    GHashTable *blocks;   /* g++'s number → 1 + index */
    gboolean is_in_body, falls_through;
    int read_hook, write_hook; /* which still wait for their access */

    GxGimpleStatement next;
} Parser;

/* Returns the end of a location, such as "[a.cu:12:5] ", that starts at `text`; or NULL. */
static const char *read_location(const char *text, const char **file_end, int *line)
{
    for (const char *at = text; (at = strchr(at + 1, ':'));) {
        const char *column = at + 1 + strspn(at + 1, G_CSET_DIGITS);
        if (column == at + 1 || *column != ':' || !g_ascii_isdigit(column[1]))
            continue;
        const char *end = strstr(column, "] ");
        *file_end = at;
        *line = (int)g_ascii_strtoll(at + 1, NULL, 10);
        return end ? end + 2 : NULL;
    }
    return NULL;
}

/* Removes the locations from a line. The one that begins the line is the statement's own. */
static void take_locations(Parser *self, char *text)
{
    char *to = text;
    for (const char *from = text; *from;) {
        const char *file_end = NULL;
        int line = 0;
        gboolean may_start =
            *from == '[' && from[1] != '(' && (to == text || strchr(" &<(*", to[-1]));
        const char *end = may_start ? read_location(from, &file_end, &line) : NULL;
        if (end && from == text && from[1] != '<' && line > 0) {
            g_autofree char *file = g_strndup(from + 1, file_end - from - 1);
            self->next.file = g_string_chunk_insert_const(self->gimple->files, file);
            self->next.line = line;
        }
        if (end)
            from = end;
        else
            *to++ = *from++;
    }
    *to = '\0';
}

/* Returns the length of the version, such as "_12", that ends an SSA name; or 0. */
static gsize version_length(const char *name, gsize length)
{
    gsize at = length;
    while (at > 0 && g_ascii_isdigit(name[at - 1]))
        at--;
    return at < length && at > 0 && name[at - 1] == '_' ? length - at + 1 : 0;
}

static gboolean is_literal(const char *text)
{
    return g_ascii_isdigit(text[text[0] == '-']) || strchr("{\"", text[0]) ||
           g_strv_contains((const char *[]){"Inf", "Nan", NULL}, text + strspn(text, " -"));
}

/* Returns whether the text is an SSA name or a literal, and nothing more. */
static gboolean is_simple(const char *text)
{
    gsize length = strspn(text, NAME_CHARACTERS);
    const char *dot = memchr(text, '.', length);
    return (is_literal(text) && (strchr("{\"", text[0]) || !strchr(text + 1, ' '))) ||
           ((!text[length] || g_str_equal(text + length, "(D)")) &&
            version_length(text, length) > 0 && !(dot && g_ascii_isalpha(dot[1])));
}

static int add_value(Parser *self, GxGimpleValue value)
{
    value.definition = value.last_use = -1;
    g_array_append_val(self->gimple->values, value);
    return (int)self->gimple->values->len - 1;
}

/* Returns the value of the name or the literal that `text` begins with. */
static int value_at(Parser *self, const char *text)
{
    text += strspn(text, " &");
    if (is_literal(text))
        return add_value(self, (GxGimpleValue){.is_literal = TRUE,
                                               .number = (gint64)g_ascii_strtoull(text, NULL, 10)});
    gsize length = 0;
    while (text[length] && strchr(NAME_CHARACTERS, text[length]) &&
           (text[length] != '.' || g_ascii_isdigit(text[length + 1])))
        length++;
    g_autofree char *name = g_strndup(text, length);
    int known = GPOINTER_TO_INT(g_hash_table_lookup(self->values, name));
    if (known)
        return known - 1;

    g_autofree char *variable = g_strndup(name, length - version_length(name, length));
    const GxGimpleValue *declared = g_hash_table_lookup(self->declared, name);
    declared = declared ? declared : g_hash_table_lookup(self->declared, variable);
    GxGimpleValue value = declared ? *declared : (GxGimpleValue){0};
    value.is_index = g_str_equal(name, "threadIdx");
    int index = add_value(self, value);
    g_hash_table_insert(self->values, g_steal_pointer(&name), GINT_TO_POINTER(index + 1));
    return index;
}

static void add_operand(Parser *self, const char *text, int from)
{
    GxGimpleOperand operand = {value_at(self, text), from};
    g_array_append_val(self->gimple->operands, operand);
}

static void add_operands(Parser *self, const char *list)
{
    for (const char *at = list; at && *at && !strchr(")>", *at); at = strchr(at, ',')) {
        at += strspn(at, ", ");
        add_operand(self, at, -1);
    }
}

/* Adds `next` with the operands added since the last statement, and returns its index. */
static int add_statement(Parser *self, GxGimpleCode code, const char *name, int result)
{
    GxGimple *gimple = self->gimple;
    GxGimpleStatement *next = &self->next;
    int index = (int)gimple->statements->len;
    next->code = code;
    next->name = name;
    next->result = result;
    next->n_operands = (int)gimple->operands->len - next->first_operand;
    next->block = (int)gimple->blocks->len - 1;
    g_array_append_val(gimple->statements, *next);
    GX_BLOCK_AT(gimple, next->block)->n_statements++;
    self->function->is_from_source |= next->file != NULL;
    if (result >= 0)
        GX_VALUE_AT(gimple, result)->definition = index;
    for (int i = -1; code != GX_GIMPLE_HOOK && i < next->n_operands; i++) {
        int used = i < 0 ? next->stored : gx_gimple_operand(gimple, next, i);
        if (used >= 0) {
            GX_VALUE_AT(gimple, used)->uses++;
            GX_VALUE_AT(gimple, used)->last_use = index;
        }
    }
    next->first_operand = (int)gimple->operands->len;
    next->variable = next->stored = next->hook = -1;
    next->is_member = FALSE;
    return index;
}

static const char *after_parentheses(const char *text)
{
    for (int depth = 0; *text; text++) {
        depth += (*text == '(') - (*text == ')');
        if (depth == 0)
            return text + 1;
    }
    return text;
}

/* Reads a place in memory, such as "tile[i_3][j_4]", "_7->x" or "MEM[(float *)_9 + 4B]". */
static void read_reference(Parser *self, const char *text)
{
    if (g_str_has_prefix(text, "VIEW_CONVERT_EXPR<") && strstr(text, ">("))
        text = strstr(text, ">(") + 2;
    if (g_str_has_prefix(text, "BIT_FIELD_REF <") || g_str_has_prefix(text, "REALPART_EXPR <") ||
        g_str_has_prefix(text, "IMAGPART_EXPR <"))
        text = strchr(text, '<') + 1;
    gboolean is_cast = g_str_has_prefix(text, "MEM") && strstr(text, "[(");
    const char *base =
        is_cast ? after_parentheses(strstr(text, "[(") + 1) : text + strspn(text, "(*");
    const char *arrow = strstr(base, "->");
    if (is_cast ? *base != '&' : base != text || arrow)
        add_operand(self, base, -1);
    else
        self->next.variable = value_at(self, base);
    self->next.is_member = arrow || strstr(base, "].");
    for (const char *at = base; (at = strchr(at, '[')); at++)
        if (!is_literal(at + 1))
            add_operand(self, at + 1, -1);
}

static int read_load(Parser *self, const char *text, int result)
{
    read_reference(self, text);
    self->next.hook = self->read_hook;
    self->read_hook = -1;
    add_statement(self, GX_GIMPLE_LOAD, NULL, result);
    return result;
}

/* Returns the arguments if the text is a call, and cuts the function's name off them. */
static char *split_call(char *text)
{
    char *arguments = g_strrstr(text, " (");
    if (!arguments || strchr("(*&", text[0]) || g_str_has_prefix(text, "MEM") ||
        g_str_has_prefix(text, "VIEW_CONVERT_EXPR") || g_str_has_prefix(text, "BIT_FIELD_REF"))
        return NULL;
    char *first = strstr(text, " (");
    arguments = memchr(text, '<', first - text) ? arguments : first;
    text[1 + strcspn(text + 1, "<. ")] = '\0';
    return arguments + 2;
}

static void read_call(Parser *self, const char *name, const char *arguments, int result)
{
    if (g_str_has_prefix(name, "__builtin_"))
        name += strlen("__builtin_");
    add_operands(self, arguments);
    if (!gx_counted_assembly_is_hook(name)) {
        add_statement(self, GX_GIMPLE_CALL, name, result);
        self->falls_through &= !g_str_equal(name, "trap") && !g_str_equal(name, "unreachable");
        return;
    }
    self->next.hook = self->gimple->n_hooks++;
    int index = add_statement(self, GX_GIMPLE_HOOK, name, -1);
    if (strstr(name, "_read"))
        self->read_hook = index;
    else if (strstr(name, "_write"))
        self->write_hook = index;
}

/* Reads "a + b" or "a ? b : c". Returns FALSE if the text is neither. */
static gboolean read_infix(Parser *self, GxGimpleCode code, char *text, int result)
{
    text += strspn(text, " ");
    char *name = strchr(text, ' '), *right = name ? strchr(name + 1, ' ') : NULL;
    if (!right || g_str_has_prefix(text, "MEM") || strchr("{\"", *text) ||
        (memchr(text, '<', name - text) && *text != '&') || name[1] == '[')
        return FALSE;
    *name++ = *right++ = '\0';
    add_operand(self, text, -1);
    add_operand(self, right, -1);
    if (strstr(right, " : "))
        add_operand(self, strstr(right, " : ") + 3, -1);
    add_statement(self, code, name, result);
    return TRUE;
}

/* Reads the right side of an assignment to an SSA name. */
static void read_definition(Parser *self, char *text, int result)
{
    char *list = strstr(text, "_EXPR <");
    if (is_simple(text) || (strchr("-~", text[0]) && is_simple(text + 1))) {
        gboolean is_unary = !is_simple(text);
        add_operand(self, text + is_unary, -1);
        add_statement(self, is_unary ? GX_GIMPLE_OPERATOR : GX_GIMPLE_COPY,
                      is_unary ? "NEGATE" : NULL, result);
    } else if (text[0] == '(' && *after_parentheses(text) == ' ') {
        char *operand = (char *)after_parentheses(text);
        operand[-1] = '\0';
        add_operand(self, operand, -1);
        GxScalarType type = gx_gimple_type_named(text + 1);
        if (type)
            GX_VALUE_AT(self->gimple, result)->type = type;
        add_statement(self, GX_GIMPLE_CAST, NULL, result);
    } else if (g_str_has_prefix(text, "VIEW_CONVERT_EXPR<") && self->read_hook < 0 &&
               strstr(text, ">(")) {
        add_operand(self, strstr(text, ">(") + 2, -1);
        add_statement(self, GX_GIMPLE_COPY, "bits", result);
    } else if (list && !strstr(text, "PART_EXPR")) {
        *list = '\0';
        add_operands(self, list + strlen("_EXPR <"));
        add_statement(self, GX_GIMPLE_OPERATOR, text, result);
    } else if (g_str_has_prefix(text, "BIT_FIELD_REF") || list || strstr(text, "MEM") == text + 1 ||
               !read_infix(self, GX_GIMPLE_OPERATOR, text, result)) {
        if (text[0] == '&') {
            read_reference(self, text + 1);
            add_statement(self, GX_GIMPLE_ADDRESS, NULL, result);
        } else {
            read_load(self, text, result);
        }
    }
}

static void read_assignment(Parser *self, const char *left, char *right)
{
    gboolean is_store = !is_simple(left);
    char *arguments = is_literal(right) ? NULL : split_call(right);
    int value = !is_store                        ? value_at(self, left)
                : is_simple(right) && !arguments ? value_at(self, right)
                                                 : add_value(self, (GxGimpleValue){0});
    if (arguments)
        read_call(self, right, arguments, value);
    else if (!is_store || !is_simple(right))
        read_definition(self, right, value);
    if (!is_store)
        return;
    read_reference(self, left);
    self->next.stored = value;
    self->next.hook = self->write_hook;
    self->write_hook = -1;
    add_statement(self, GX_GIMPLE_STORE, NULL, -1);
}

/* Reads "x_3 = PHI <0(2), x_4(5)>". The blocks have g++'s numbers until the function ends. */
static void read_phi(Parser *self, const char *text, char *list)
{
    for (char *each; (each = strsep(&list, ","));) {
        char *from = strrchr(each, '(');
        if (!from)
            continue;
        *from = '\0';
        add_operand(self, each, (int)g_ascii_strtoll(from + 1, NULL, 10));
    }
    add_statement(self, GX_GIMPLE_PHI, NULL, value_at(self, text));
}

static void add_successor(Parser *self, int number)
{
    int *successors = GX_BLOCK_AT(self->gimple, self->gimple->blocks->len - 1)->successors;
    successors[successors[0] >= 0] = number;
    self->falls_through = FALSE;
}

static void read_statement(Parser *self, char *text)
{
    char *end = strrchr(text, ';'), *equals = strstr(text, " ="), *arguments = NULL;
    if (g_str_has_prefix(text, "goto <bb ")) {
        add_successor(self, (int)g_ascii_strtoll(text + strlen("goto <bb "), NULL, 10));
    } else if (g_str_has_prefix(text, "return")) {
        self->falls_through = FALSE;
    } else if (g_str_has_prefix(text, "if (")) {
        text[strlen(text) - 1] = '\0';
        read_infix(self, GX_GIMPLE_IF, text + strlen("if ("), -1);
    } else if (g_str_has_prefix(text, "# ") && strstr(text, " = PHI <")) {
        read_phi(self, text + 2, strchr(text, '<') + 1);
    } else if (end && !strstr(text, "{CLOBBER") && !g_str_has_prefix(text, "__asm__")) {
        *end = '\0';
        char *right = equals ? strchr(equals + 1, ' ') : NULL;
        if (right && !memchr(text, '"', equals - text)) {
            *equals = '\0';
            read_assignment(self, text, right + 1);
        } else if ((arguments = split_call(text))) {
            read_call(self, text, arguments, -1);
        }
    }
}

static void begin_block(Parser *self, int number)
{
    GxGimple *gimple = self->gimple;
    if (self->falls_through)
        add_successor(self, number);
    GxGimpleBlock block = {.first_statement = (int)gimple->statements->len, .successors = {-1, -1}};
    g_array_append_val(gimple->blocks, block);
    g_hash_table_insert(self->blocks, GINT_TO_POINTER(number),
                        GINT_TO_POINTER(gimple->blocks->len));
    self->function->n_blocks++;
    self->falls_through = TRUE;
    self->read_hook = self->write_hook = -1;
}

static int block_numbered(const Parser *self, int number)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(self->blocks, GINT_TO_POINTER(number))) - 1;
}

/* Replaces g++'s numbers of blocks with indices. */
static void end_function(Parser *self)
{
    GxGimple *gimple = self->gimple;
    for (int block = self->function->first_block; block < (int)gimple->blocks->len; block++) {
        int *successors = GX_BLOCK_AT(gimple, block)->successors;
        successors[0] = block_numbered(self, successors[0]);
        successors[1] = successors[0] < 0 ? -1 : block_numbered(self, successors[1]);
        GX_FOR_EACH_STATEMENT (statement, gimple, block) {
            GxGimpleOperand *operands = (GxGimpleOperand *)gx_gimple_operands(gimple, statement);
            for (int i = 0; statement->code == GX_GIMPLE_PHI && i < statement->n_operands; i++)
                operands[i].from = block_numbered(self, operands[i].from);
        }
    }
    g_hash_table_remove_all(self->declared);
    g_hash_table_remove_all(self->values);
    g_hash_table_remove_all(self->blocks);
    self->function = NULL;
    self->is_in_body = self->falls_through = FALSE;
}

/* Reads ";; Function NAME (SYMBOL, funcdef_no=…". */
static void begin_function(Parser *self, char *name)
{
    GArray *functions = self->gimple->functions;
    char *end = strstr(name, ", funcdef_no"),
         *symbol = end ? g_strrstr_len(name, end - name, " (") : NULL;
    if (!symbol)
        return;
    *end = *symbol = '\0';
    name[strcspn(name, "<.")] = '\0';
    GxGimpleFunction function = {name, symbol + 2, (int)self->gimple->blocks->len};
    g_array_append_val(functions, function);
    self->function = &g_array_index(functions, GxGimpleFunction, functions->len - 1);
}

/* Inlining can bring together variables of one name. Their type is then inferred. */
static void declare(Parser *self, char *text)
{
    GxGimpleValue value;
    *strchrnul(text, ';') = '\0';
    const char *name = gx_gimple_read_declaration(text, &value);
    const GxGimpleValue *other = name ? g_hash_table_lookup(self->declared, name) : NULL;
    if (other) {
        value.type = other->type == value.type ? value.type : GX_SCALAR_UNKNOWN;
        value.local_words = MAX(value.local_words, other->local_words);
    }
    if (name)
        g_hash_table_insert(self->declared, (char *)name, g_memdup2(&value, sizeof value));
}

static void read_line(Parser *self, char *line)
{
    char *text = line + strspn(line, " ");
    if (!self->function) {
        if (g_str_has_prefix(line, ";; Function "))
            begin_function(self, line + strlen(";; Function "));
    } else if (g_str_equal(line, "{")) {
        self->is_in_body = TRUE;
    } else if (g_str_equal(line, "}")) {
        end_function(self);
    } else if (g_str_has_prefix(text, "<bb ")) {
        begin_block(self, (int)g_ascii_strtoll(text + strlen("<bb "), NULL, 10));
    } else if (self->function->n_blocks > 0) {
        self->next.file = NULL;
        take_locations(self, text);
        read_statement(self, text);
    } else if (self->is_in_body) {
        declare(self, text);
    }
}

GxGimple *gx_gimple_parse(const char *listing)
{
    GxGimple *gimple = g_new0(GxGimple, 1);
    gimple->functions = g_array_new(FALSE, FALSE, sizeof(GxGimpleFunction));
    gimple->blocks = g_array_new(FALSE, FALSE, sizeof(GxGimpleBlock));
    gimple->statements = g_array_sized_new(FALSE, FALSE, sizeof(GxGimpleStatement), 1);
    gimple->operands = g_array_sized_new(FALSE, FALSE, sizeof(GxGimpleOperand), 1);
    gimple->values = g_array_new(FALSE, FALSE, sizeof(GxGimpleValue));
    gimple->files = g_string_chunk_new(64);
    gimple->text = g_strdup(listing);

    g_autoptr(GHashTable) declared = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                          values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          blocks = g_hash_table_new(NULL, NULL);
    Parser self = {.gimple = gimple,
                   .declared = declared,
                   .values = values,
                   .blocks = blocks,
                   .next = {.variable = -1, .stored = -1, .hook = -1}};
    for (char *rest = gimple->text, *line; (line = strsep(&rest, "\n"));)
        read_line(&self, line);
    if (self.function)
        end_function(&self);
    gx_gimple_infer_types(gimple);
    return gimple;
}

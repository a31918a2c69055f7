#include "names/signature.h"

#include "base/figure.h"
#include "base/memory.h"
#include "base/slice.h"

#include <limits.h>
#include <string.h>

enum { POINTER_SIZED = 0 };

static const struct {
    const char *name;
    int size;
} scalar_types[] = {
    {"bool", 1},
    {"char", 1},
    {"signed char", 1},
    {"unsigned char", 1},
    {"short", 2},
    {"unsigned short", 2},
    {"int", 4},
    {"unsigned int", 4},
    {"float", 4},
    {"double", 8},
    {"long long", 8},
    {"unsigned long long", 8},
    {"long", POINTER_SIZED},
    {"unsigned long", POINTER_SIZED},
};

static int depth_change(char c)
{
    static const signed char changes[UCHAR_MAX + 1] = {
        ['<'] = 1, ['('] = 1, ['{'] = 1, ['['] = 1, ['>'] = -1, [')'] = -1, ['}'] = -1, [']'] = -1};
    return changes[(unsigned char)c];
}

/* Takes `(...)` or `<...>` off the end of the text, and gives its inside. */
static bool take_last_group(struct slice *text, char open, char close, struct slice *inside)
{
    if (text->length == 0 || slice_end(*text)[-1] != close)
        return false;
    /* Each opening bracket, from the last, takes one closing bracket that stands after it. */
    const char *opened = slice_end(*text), *closed = opened - 1;
    while ((opened = memrchr(text->text, open, (size_t)(opened - text->text)))) {
        closed = memrchr(opened, close, (size_t)(closed - opened));
        if (!closed) {
            *inside = slice_trimmed(slice_between(opened + 1, slice_end(*text) - 1));
            *text = slice_between(text->text, opened);
            return true;
        }
    }
    return false;
}

/* Only a template's name has its return type, which ends at the last space outside all brackets. */
struct slice without_return_type(struct slice demangled)
{
    if (slice_starts_with(demangled, "void "))
        return slice_between(demangled.text + strlen("void "), slice_end(demangled));
    struct slice name = demangled, parameters;
    if (!take_last_group(&name, '(', ')', &parameters) || !slice_ends_with(name, ">"))
        return demangled;
    int depth = 0;
    for (const char *at = slice_end(name); at-- > name.text;) {
        depth -= depth_change(*at);
        struct slice rest = slice_between(at + 1, slice_end(demangled));
        if (depth == 0 && *at == ' ' && !slice_starts_with(rest, "const::") && *rest.text != '<')
            return rest;
    }
    return demangled;
}

static void split_qualified_name(struct signature *parts)
{
    parts->family = parts->qualified;
    take_last_group(&parts->family, '<', '>', &parts->arguments);
    const char *colon = memrchr(parts->family.text, ':', parts->family.length);
    parts->base = colon ? slice_between(colon + 1, slice_end(parts->family)) : parts->family;
}

struct signature signature_of(struct slice demangled)
{
    struct signature parts = {.qualified = without_return_type(demangled),
                              .arguments = slice_of(""),
                              .parameters = slice_of("")};
    if (slice_ends_with(parts.qualified, ") const"))
        parts.qualified.length -= strlen(" const");
    parts.has_parameters = take_last_group(&parts.qualified, '(', ')', &parts.parameters);
    split_qualified_name(&parts);
    return parts;
}

struct signature signature_of_qualified_name(struct slice name)
{
    struct signature parts = {
        .qualified = name, .arguments = slice_of(""), .parameters = slice_of("")};
    split_qualified_name(&parts);
    return parts;
}

bool take_list_item(struct slice *list, struct slice *item)
{
    if (list->length == 0)
        return false;
    size_t length = 0;
    for (int depth = 0; length < list->length && (depth > 0 || list->text[length] != ','); length++)
        depth += depth_change(list->text[length]);
    *item = slice_trimmed((struct slice){list->text, length});
    *list = slice_between(list->text + MIN(length + 1, list->length), slice_end(*list));
    return true;
}

static int size_of_type(struct slice type, int pointer_size)
{
    if (slice_ends_with(type, "*") || slice_ends_with(type, "&"))
        return pointer_size;
    for (size_t i = 0; i < COUNT(scalar_types); i++)
        if (slice_equals(type, scalar_types[i].name))
            return scalar_types[i].size == POINTER_SIZED ? pointer_size : scalar_types[i].size;
    return UNKNOWN;
}

int argument_bytes(const struct signature *signature, int pointer_size)
{
    int total = signature->has_parameters ? 0 : UNKNOWN;
    for (struct slice list = signature->parameters, type; take_list_item(&list, &type);) {
        int size = size_of_type(type, pointer_size);
        if (size <= 0)
            return UNKNOWN;
        total = (total + size - 1) / size * size + size;
    }
    return total;
}

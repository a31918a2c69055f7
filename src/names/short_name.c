#include "names/short_name.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/printable.h"
#include "base/slice.h"
#include "names/demangle.h"
#include "names/signature.h"

#include <stdlib.h>
#include <string.h>

/* Entry points that only run their one template argument. */
static const char *const wrappers[] = {"device_kernel",
                                       "Kernel",
                                       "Kernel2",
                                       "kernel",
                                       "static_kernel",
                                       "_kernel_agent",
                                       "cuda_parallel_launch_local_memory",
                                       "cuda_parallel_launch_constant_memory"};

static bool is_wrapper(const struct signature *parts)
{
    struct slice list = parts->arguments, first;
    for (size_t i = 0; i < COUNT(wrappers); i++)
        if (slice_equals(parts->base, wrappers[i]))
            return take_list_item(&list, &first) && list.length == 0 &&
                   memchr(first.text, ':', first.length);
    return false;
}

/* Takes back the `ns`, `Outer<int>` or `(anonymous namespace)` that stands before a `::`. A
 * function stays, as it is all that names a lambda. */
static bool drop_scope(struct buffer *text, size_t start)
{
    struct slice written = {text->text + start, text->length - start};
    size_t length = written.length;
    if (slice_ends_with(written, "(anonymous namespace)"))
        length -= strlen("(anonymous namespace)");
    else if (!slice_ends_with(written, ")") && !slice_ends_with(written, ">"))
        while (length > 0 && is_word_char(written.text[length - 1]))
            length--;
    buffer_truncate(text, start + length);
    return length < written.length;
}

/* The length of a cast such as `(ns::Layout)` before a number at `at`, or 0. */
static size_t cast_length(const char *at, const char *end)
{
    const char *close = at + 1;
    while (close < end && (is_word_char(*close) || *close == ':' || *close == ' '))
        close++;
    return *at == '(' && end - close > 1 && *close == ')' && (is_digit(close[1]) || close[1] == '-')
               ? (size_t)(close + 1 - at)
               : 0;
}

static const char *end_of_parentheses(const char *at, const char *end)
{
    for (int depth = 0; at < end; at++)
        if ((depth += (*at == '(') - (*at == ')')) == 0)
            return at + 1;
    return end;
}

static void append_simplified(struct buffer *text, struct slice name)
{
    size_t start = text->length;
    buffer_add(text, "");
    for (const char *at = name.text, *end = slice_end(name); at < end;) {
        const char *next = at + 1;
        if (is_word_char(*at)) {
            while (next < end && (is_digit(*at) ? is_digit(*next) : is_word_char(*next)))
                next++;
            buffer_append(text, slice_between(at, next));
            while (is_digit(*at) && next < end && (*next == 'u' || *next == 'l')) /* as in 4ull */
                next++;
        } else if (*at == ':' && next < end && *next == ':') {
            if (!drop_scope(text, start))
                buffer_add(text, "::");
            next++;
        } else if (*at == '(' && at > name.text && (is_word_char(at[-1]) || at[-1] == '>')) {
            next = end_of_parentheses(at, end); /* those of a lambda, or of its function */
            buffer_add(text, next < end && *next == '#' ? "" : "()");
        } else if (*at == '(' && cast_length(at, end) > 0) {
            next = at + cast_length(at, end);
        } else if (*at != ' ' || next == end || *next != '>') {
            buffer_add_char(text, *at);
        }
        at = next;
    }
}

static void append_essence(struct buffer *text, const struct signature *parts)
{
    append_simplified(text, is_wrapper(parts) ? parts->arguments : parts->qualified);
}

void append_short_name(struct buffer *text, struct slice demangled)
{
    struct signature parts = signature_of(demangled);
    if (demangled.length == 0)
        buffer_add(text, "(unnamed kernel)");
    else if (!parts.has_parameters)
        buffer_append(text, demangled);
    else
        append_essence(text, &parts);
}

void append_short_name_of(struct buffer *text, struct buffer *qualified, const struct atom *mangled)
{
    if (demangle_qualified_name(qualified, mangled->text)) {
        struct signature parts = signature_of_qualified_name(buffer_slice(qualified));
        append_essence(text, &parts);
    } else {
        append_short_name(text, buffer_slice(qualified));
    }
}

void append_clipped_name(struct buffer *text, struct slice name, size_t width)
{
    enum { LEAST_FOR_ARGUMENTS = 4 };
    const char *open = memchr(name.text, '<', name.length);
    struct slice head = open ? slice_between(name.text, open + 1) : slice_of("");
    if (head.length + LEAST_FOR_ARGUMENTS > width)
        head.length = 0;
    buffer_append(text, head);
    buffer_append_clipped(text, slice_between(name.text + head.length, slice_end(name)),
                          width - text_width(head));
}

void append_label(struct buffer *text, struct demangler *demangler, const struct atom *name,
                  size_t width)
{
    struct slice whole = without_return_type(demangle(demangler, name));
    if (whole.length > 0 && whole.length <= width) {
        buffer_append(text, whole);
        return;
    }
    struct buffer shorter = {0};
    append_short_name(&shorter, whole);
    append_clipped_name(text, buffer_slice(&shorter), width);
    free(shorter.text);
}

#include "model/markers.h"

#include "base/buffer.h"
#include "base/figure.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "gpu/launch.h"
#include "names/normalise.h"
#include "names/signature.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define MARKER_PREFIX "_ZN7ptxstat6detail13launch_markerI"

enum { LARGEST_ARCH = 9999 };

bool is_marker_name(const struct atom *name)
{
    return slice_starts_with(
        slice_between(without_static_prefix(name->text), name->text + name->length), MARKER_PREFIX);
}

static int32_t take_number(struct slice *arguments, int32_t most)
{
    struct slice item;
    if (!take_list_item(arguments, &item))
        return UNKNOWN;
    unsigned long long value = slice_equals(item, "true") ? 1 : strtoull(item.text, NULL, 10);
    return (int32_t)MIN(value, (unsigned long long)most);
}

/* The demangler writes `&(void f<int>(int*))`, but for a plain function in a namespace `&ns::f`. */
static bool parse_kernel(struct slice wrapper, struct buffer *kernel)
{
    struct slice parts = signature_of(wrapper).arguments, type;
    if (!take_list_item(&parts, &type))
        return false;
    struct slice function = slice_trimmed(parts);
    if (!slice_starts_with(function, "&"))
        return false;
    function = slice_between(function.text + 1, slice_end(function));
    buffer_truncate(kernel, 0);
    if (slice_starts_with(function, "(") && slice_ends_with(function, "))")) {
        buffer_append(
            kernel, without_return_type(slice_between(function.text + 1, slice_end(function) - 1)));
    } else {
        buffer_append(kernel, function);
        buffer_append(kernel, without_return_type(type));
    }
    return true;
}

/* The five numbers are found from the end, as the kernel's name may hold stray brackets. */
bool marker_parse(struct slice demangled, struct buffer *kernel, struct launch *launch)
{
    struct slice all = signature_of(demangled).arguments, wrapper = all;
    for (int i = 0; i < 5; i++) {
        const char *comma = memrchr(wrapper.text, ',', wrapper.length);
        if (!comma)
            return false;
        wrapper = slice_between(wrapper.text, comma);
    }
    struct slice numbers = slice_between(slice_end(wrapper) + 1, slice_end(all));
    *launch = NO_LAUNCH;
    launch->origin = LAUNCH_DECLARED;
    launch->dynamic_smem = take_number(&numbers, LARGEST_FIGURE);
    launch->block_size = take_number(&numbers, LARGEST_FIGURE);
    launch->opt_in = take_number(&numbers, 1) == 1;
    launch->lowest_arch = (int16_t)take_number(&numbers, LARGEST_ARCH);
    launch->highest_arch = (int16_t)take_number(&numbers, LARGEST_ARCH);
    if (launch->block_size == 0)
        launch->block_size = UNKNOWN;
    return parse_kernel(wrapper, kernel);
}

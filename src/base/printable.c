#include "base/printable.h"

#include "base/buffer.h"
#include "base/byte_block.h"
#include "base/memory.h"
#include "base/slice.h"

#include <stdint.h>
#include <string.h>

/* All else is a control, a surrogate, a reversal of the writing direction, or illegal in XML. */
static const struct {
    uint32_t first, last;
    size_t bytes;
} printable_ranges[] = {
    {0x20, 0x7e, 1},     {0xa0, 0x7ff, 2},    {0x800, 0x2027, 3},     {0x202f, 0x2065, 3},
    {0x206a, 0xd7ff, 3}, {0xe000, 0xfffd, 3}, {0x10000, 0x10ffff, 4},
};

static bool is_continuation(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The length of the printable character at the start of `text`, or 0. */
static size_t printable_length(struct slice text)
{
    uint32_t lead = (uint8_t)text.text[0];
    size_t bytes = 1U + (lead >= 0x80) + (lead >= 0xe0) + (lead >= 0xf0);
    if (bytes > text.length || is_continuation(text.text[0]) || lead > 0xf4)
        return 0;
    uint32_t code = bytes == 1 ? lead : lead & (0x7fU >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        if (!is_continuation(text.text[i]))
            return 0;
        code = code << 6 | (uint32_t)(text.text[i] & 0x3f);
    }
    for (size_t i = 0; i < COUNT(printable_ranges); i++)
        if (code >= printable_ranges[i].first && code <= printable_ranges[i].last)
            return bytes == printable_ranges[i].bytes ? bytes : 0;
    return 0;
}

static byte_block is_not_printable_ascii(byte_block bytes)
{
    return (bytes < ' ') | (bytes > '~');
}

bool is_printable_ascii(struct slice text)
{
    return !any_byte_is(is_not_printable_ascii, text);
}

void make_printable(char *text, size_t length)
{
    if (is_printable_ascii((struct slice){text, length}))
        return;
    for (size_t at = 0; at < length;) {
        size_t bytes = printable_length((struct slice){text + at, length - at});
        if (bytes == 0)
            text[at] = text[at] == '\t' || text[at] == '\n' ? ' ' : '?';
        at += MAX(bytes, 1);
    }
}

size_t text_width(struct slice text)
{
    size_t width = 0;
    for (size_t i = 0; i < text.length; i++)
        width += !is_continuation(text.text[i]);
    return width;
}

struct slice text_prefix(struct slice text, size_t width)
{
    size_t length = 0;
    for (; length < text.length; length++)
        if (!is_continuation(text.text[length]) && width-- == 0)
            break;
    return (struct slice){text.text, length};
}

void buffer_append_clipped(struct buffer *buffer, struct slice text, size_t width)
{
    size_t whole = text_width(text);
    if (whole <= width || width < 4) {
        buffer_append(buffer, text_prefix(text, width));
        return;
    }
    size_t tail = (width - 1) / 3;
    buffer_append(buffer, text_prefix(text, width - 3 - tail));
    buffer_add(buffer, "...");
    buffer_append(buffer,
                  slice_between(slice_end(text_prefix(text, whole - tail)), slice_end(text)));
}

struct slice take_wrapped_line(struct slice *text, size_t width)
{
    struct slice line = text_prefix(*text, width);
    const char *space =
        line.length < text->length ? memrchr(line.text, ' ', line.length + 1) : NULL;
    if (space && space > line.text)
        line = slice_between(line.text, space);
    *text = slice_trimmed(slice_between(slice_end(line), slice_end(*text)));
    return line;
}

#include "base/json_output.h"

#include "base/buffer.h"
#include "base/byte_block.h"
#include "base/slice.h"

#include <stdint.h>
#include <string.h>

static byte_block needs_escape(byte_block bytes)
{
    return ((bytes >= 0) & (bytes < ' ')) | (bytes == '"') | (bytes == '\\');
}

static void append_escaped_character(struct buffer *text, char c)
{
    static const char special[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const char *found = memchr(special, c, sizeof special - 1);
    if (found)
        buffer_printf(text, "\\%c", letters[found - special]);
    else
        buffer_printf(text, "\\u%04x", (unsigned)c);
}

static void append_escaped_text(struct buffer *text, struct slice string)
{
    for (size_t i = 0; i < string.length; i++) {
        if (any_byte_is(needs_escape, (struct slice){&string.text[i], 1}))
            append_escaped_character(text, string.text[i]);
        else
            buffer_add_char(text, string.text[i]);
    }
}

void append_json_string(struct buffer *text, struct slice string)
{
    buffer_add_char(text, '"');
    if (any_byte_is(needs_escape, string))
        append_escaped_text(text, string);
    else
        buffer_append(text, string);
    buffer_add_char(text, '"');
}

#include "base/json_output.h"

#include "base/buffer.h"
#include "base/slice.h"

#include <stdint.h>
#include <string.h>

static bool needs_escape(char c)
{
    return ((uint8_t)c < ' ') | (c == '"') | (c == '\\');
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

void append_json_string(struct buffer *text, struct slice string)
{
    bool any_escape = any_byte_is(needs_escape, string);
    buffer_add_char(text, '"');
    if (!any_escape)
        buffer_append(text, string);
    for (size_t i = 0; any_escape && i < string.length; i++) {
        if (needs_escape(string.text[i]))
            append_escaped_character(text, string.text[i]);
        else
            buffer_add_char(text, string.text[i]);
    }
    buffer_add_char(text, '"');
}

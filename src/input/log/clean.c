#include "input/log/clean.h"

#include "base/byte_block.h"
#include "base/slice.h"

#include <string.h>

enum { ESCAPE = 0x1b };

static void replace_byte(char *text, const char *end, char from, char to)
{
    while ((text = memchr(text, from, (size_t)(end - text))))
        *text++ = to;
}

static size_t narrow_no_break_spaces(char *text, size_t length)
{
    if (!memmem(text, length, "\xc2\xa0", 2))
        return length;
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        bool ends_one = text[i] == '\xa0' && kept > 0 && text[kept - 1] == '\xc2';
        if (ends_one)
            text[kept - 1] = ' ';
        else
            text[kept++] = text[i];
    }
    return kept;
}

/* ECMA-48: a control sequence, a control string, or a short escape. None spans lines. */
static char *end_of_escape(char *at, const char *end)
{
    if (++at < end && *at == ']') {
        while (at < end && *at != '\a' && *at != ESCAPE && *at != '\n')
            at++;
        return at + (at < end && *at == '\a');
    }
    bool is_sequence = at < end && *at == '[';
    for (at += is_sequence; at < end && *at >= ' ' && *at < (is_sequence ? '@' : '0');)
        at++;
    return at + (at < end && *at >= '0' && *at <= '~');
}

static size_t remove_escapes(char *text, const char *end)
{
    char *out = memchr(text, ESCAPE, (size_t)(end - text));
    if (!out)
        return (size_t)(end - text);
    for (char *escape = out; escape;) {
        char *plain = end_of_escape(escape, end);
        escape = memchr(plain, ESCAPE, (size_t)(end - plain));
        size_t length = (size_t)((escape ? escape : end) - plain);
        memmove(out, plain, length);
        out += length;
    }
    return (size_t)(out - text);
}

static byte_block is_unusual(byte_block bytes)
{
    return (bytes < ' ') & (bytes != '\n');
}

bool is_clean(struct slice text)
{
    return !any_byte_is(is_unusual, text);
}

size_t clean_lines(char *text, size_t length)
{
    replace_byte(text, text + length, '\r', '\n');
    replace_byte(text, text + length, '\0', ' ');
    return remove_escapes(text, text + narrow_no_break_spaces(text, length));
}

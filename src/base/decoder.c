#include "base/decoder.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/slice.h"

#include <assert.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SIGNATURE = 8 };

static const struct byte_order_mark {
    const char *bytes;
    const char *encoding; /* NULL for UTF-8 */
} marks[] = {
    {"\xef\xbb\xbf", NULL},
    {"\xff\xfe", "UTF-16LE"},
    {"\xfe\xff", "UTF-16BE"},
};

static void discard(struct buffer *held, size_t length)
{
    memmove(held->text, held->text + length, held->length - length);
    buffer_truncate(held, held->length - length);
}

/* A log may end in zero bytes, as NVRTC's does, but never starts with them amid its text. */
static bool has_inner_zero(struct slice start)
{
    for (size_t i = 1; i < MIN(start.length, LONGEST_SIGNATURE); i++)
        if (start.text[i - 1] == '\0' && start.text[i] != '\0')
            return true;
    return false;
}

static bool start(struct decoder *decoder, struct error *error)
{
    decoder->started = true;
    for (const struct byte_order_mark *known = marks; known < marks + COUNT(marks); known++) {
        if (!slice_starts_with(buffer_slice(&decoder->held), known->bytes))
            continue;
        discard(&decoder->held, strlen(known->bytes));
        if (!known->encoding)
            return true;
        decoder->converter = iconv_open("UTF-8", known->encoding);
        decoder->converts = (intptr_t)decoder->converter != -1;
        return decoder->converts || fail(error, "this system cannot read UTF-16; save it as UTF-8");
    }
    if (has_inner_zero(buffer_slice(&decoder->held)))
        return fail(error, "this is a binary of no kind that ptxstat reads, or UTF-16 with no "
                           "byte-order mark (save it as UTF-8)");
    return true;
}

static bool is_plain(char c)
{
    return (c >= ' ' && c <= '~') || is_space(c);
}

bool holds_utf16(struct slice text)
{
    enum { TELLING_LENGTH = 12 };
    const char *zero = memchr(text.text, '\0', text.length);
    size_t length = 0;
    for (const char *at = zero; at && at + 1 < slice_end(text) && length < TELLING_LENGTH;) {
        length = at[0] == '\0' && is_plain(at[1]) ? length + 1 : 0;
        at += length > 0 ? 2 : 1;
    }
    return length == TELLING_LENGTH;
}

/* Read as UTF-16, such text would become Chinese characters. True Chinese and Japanese have bytes
 * of ASCII too, but hardly ever a space's. */
static bool holds_utf8(struct decoder *decoder, struct slice bytes)
{
    enum { TELLING_LENGTH = 24, TELLING_SPACES = 3 };
    for (size_t i = 0; i < bytes.length; i++) {
        bool continues = is_plain(bytes.text[i]);
        decoder->plain_bytes = continues ? decoder->plain_bytes + 1 : 0;
        decoder->plain_spaces = continues ? decoder->plain_spaces + (bytes.text[i] == ' ') : 0;
        if (decoder->plain_bytes >= TELLING_LENGTH && decoder->plain_spaces >= TELLING_SPACES)
            return true;
    }
    return false;
}

static bool convert_held(struct decoder *decoder, struct error *error)
{
    if (holds_utf8(decoder, buffer_slice(&decoder->held)))
        return fail(error, MIXED_ENCODINGS);
    char *in = decoder->held.text;
    size_t in_left = decoder->held.length;
    for (int status = E2BIG; status == E2BIG;) {
        char converted[16384], *out = converted;
        size_t room = sizeof converted;
        status = iconv(decoder->converter, &in, &in_left, &out, &room) == (size_t)-1 ? errno : 0;
        if (status == EILSEQ)
            return fail(error, "this starts as UTF-16 but is not; save it as UTF-8");
        if (!decoder->sink(decoder->context, slice_between(converted, out), error))
            return false;
    }
    discard(&decoder->held, decoder->held.length - in_left);
    return true;
}

static bool pass_held(struct decoder *decoder, struct error *error)
{
    if (!decoder->started && !start(decoder, error))
        return false;
    if (decoder->converts)
        return convert_held(decoder, error);
    bool passed = decoder->sink(decoder->context, buffer_slice(&decoder->held), error);
    buffer_truncate(&decoder->held, 0);
    return passed;
}

static bool pass_held_if_enough(struct decoder *decoder, struct error *error)
{
    return (!decoder->started && decoder->held.length < LONGEST_SIGNATURE) ||
           pass_held(decoder, error);
}

static bool passes_through(const struct decoder *decoder)
{
    return decoder->started && !decoder->converts;
}

bool decoder_feed(void *context, struct slice piece, struct error *error)
{
    struct decoder *decoder = context;
    if (passes_through(decoder))
        return decoder->sink(decoder->context, piece, error);
    buffer_append(&decoder->held, piece);
    return pass_held_if_enough(decoder, error);
}

ssize_t decoder_read(struct decoder *decoder, read_function *read, void *source, size_t room,
                     struct error *error)
{
    assert(decoder->sink == append_to_buffer);
    bool is_plain_text = passes_through(decoder);
    struct buffer *into = is_plain_text ? decoder->context : &decoder->held;
    buffer_reserve(into, room);
    ssize_t length = read(source, into->text + into->length, room, error);
    buffer_truncate(into, into->length + (size_t)MAX(length, 0));
    return length <= 0 || is_plain_text || pass_held_if_enough(decoder, error) ? length : -1;
}

bool decoder_finish(struct decoder *decoder, struct error *error)
{
    return decoder->started || pass_held(decoder, error);
}

void decoder_release(struct decoder *decoder)
{
    if (decoder->converts)
        iconv_close(decoder->converter);
    free(decoder->held.text);
}

bool read_text_file(const char *path, sink_function *sink, void *context, struct error *error)
{
    struct decoder decoder = {.sink = sink, .context = context};
    bool ok = read_file(path, decoder_feed, &decoder, error) && decoder_finish(&decoder, error);
    decoder_release(&decoder);
    return ok;
}

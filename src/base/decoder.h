/* Turns bytes into UTF-8 by their byte-order mark, and refuses what is no text. */
#ifndef PTXSTAT_BASE_DECODER_H
#define PTXSTAT_BASE_DECODER_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/file.h"

#include <iconv.h>
#include <stdbool.h>

#define MIXED_ENCODINGS                                                                            \
    "it mixes UTF-16 and UTF-8, as when PowerShell's >> adds to a log; save all of it as UTF-8"

/* Whether text that is taken for UTF-8 has a stretch of UTF-16 in it. */
bool holds_utf16(struct slice text);

/* Starts zeroed, apart from the sink and its context. */
struct decoder {
    sink_function *sink;
    void *context;
    struct buffer held; /* the first bytes, and later a character that two pieces share */
    bool started, converts;
    size_t plain_bytes, plain_spaces; /* the latest stretch of ASCII within UTF-16 */
    iconv_t converter;
};

sink_function decoder_feed;
/* Reads up to that many bytes and feeds them, where the sink is append_to_buffer(). UTF-8 is read
 * straight into that buffer. The result is that of `read`, or -1 if the bytes are no text. */
ssize_t decoder_read(struct decoder *decoder, read_function *read, void *source, size_t room,
                     struct error *error);
bool decoder_finish(struct decoder *decoder, struct error *error);
void decoder_release(struct decoder *decoder);

/* read_file() through a decoder. */
bool read_text_file(const char *path, sink_function *sink, void *context, struct error *error);

#endif

#include "input/log/pieces.h"

#include "base/buffer.h"
#include "base/decoder.h"
#include "base/error.h"
#include "base/file.h"
#include "base/slice.h"

#include <stdlib.h>

/* This much, and its scan, stay in a core's cache. */
enum { PIECE_SIZE = 256 << 10 };

bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static void swap(struct buffer *one, struct buffer *other)
{
    struct buffer spare = *one;
    *one = *other;
    *other = spare;
}

/* Puts the unfinished line into the piece, and returns its length. A long one takes many reads, and
 * must not be copied for each. */
static size_t start_piece(struct cutter *cutter, struct buffer *piece)
{
    buffer_truncate(piece, 0);
    if (cutter->is_inside_line)
        swap(piece, &cutter->unfinished);
    else
        buffer_append(piece, buffer_slice(&cutter->unfinished));
    cutter->decoder.sink = append_to_buffer;
    cutter->decoder.context = piece;
    return piece->length;
}

/* Leaves it only whole lines. None ends in its first `inherited` bytes. */
static bool end_piece(struct cutter *cutter, struct buffer *piece, size_t inherited,
                      struct error *error)
{
    size_t end = piece->length;
    while (end > inherited && !ends_line(piece->text[end - 1]))
        end--;
    cutter->is_inside_line = end == inherited;
    buffer_truncate(&cutter->unfinished, 0);
    if (cutter->is_inside_line) {
        swap(piece, &cutter->unfinished);
    } else {
        buffer_append(&cutter->unfinished, (struct slice){piece->text + end, piece->length - end});
        buffer_truncate(piece, end);
    }
    return cutter->unfinished.length <= MAX_LINE_LENGTH ||
           fail(error, "a line is longer than the limit of %d MiB; is this a build log?",
                MAX_LINE_LENGTH >> 20);
}

bool cut_bytes(struct cutter *cutter, struct buffer *piece, struct slice bytes, struct error *error)
{
    size_t inherited = start_piece(cutter, piece);
    bool is_text = decoder_feed(&cutter->decoder, bytes, error);
    return end_piece(cutter, piece, inherited, error) && is_text;
}

ssize_t cut_from_source(struct cutter *cutter, struct buffer *piece, read_function *read,
                        void *source, struct error *error)
{
    size_t inherited = start_piece(cutter, piece);
    ssize_t length = decoder_read(&cutter->decoder, read, source, PIECE_SIZE, error);
    return end_piece(cutter, piece, inherited, error) ? length : -1;
}

bool cut_rest(struct cutter *cutter, struct buffer *piece, struct error *error)
{
    start_piece(cutter, piece);
    return decoder_finish(&cutter->decoder, error);
}

void cutter_release(struct cutter *cutter)
{
    decoder_release(&cutter->decoder);
    free(cutter->unfinished.text);
}

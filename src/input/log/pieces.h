/* Decodes a log's bytes, and cuts the text into pieces of whole lines. */
#ifndef PTXSTAT_INPUT_LOG_PIECES_H
#define PTXSTAT_INPUT_LOG_PIECES_H

#include "base/buffer.h"
#include "base/decoder.h"
#include "base/error.h"
#include "base/file.h"
#include "base/slice.h"

#include <stdbool.h>
#include <sys/types.h>

enum { MAX_LINE_LENGTH = 16 << 20 };

/* Starts zeroed. */
struct cutter {
    struct decoder decoder;
    struct buffer unfinished; /* the start of a line */
    bool is_inside_line;      /* the last piece was empty, as no line ended in it */
};

/* Each replaces the piece's text, which may be empty. It holds sound lines even on a failure. */

bool cut_bytes(struct cutter *cutter, struct buffer *piece, struct slice bytes,
               struct error *error);
/* Reads once. Returns how many bytes it got, 0 at the end, or -1. */
ssize_t cut_from_source(struct cutter *cutter, struct buffer *piece, read_function *read,
                        void *source, struct error *error);
/* What is left at the end of the input, which lacks its newline. */
bool cut_rest(struct cutter *cutter, struct buffer *piece, struct error *error);

void cutter_release(struct cutter *cutter);

bool ends_line(char c);

#endif

/* The part of reading a log that threads can share. It finds the lines that hold a keyword, and
 * parses those that are one sound listing and nothing else. The parser does the rest, in order. */
#ifndef PTXSTAT_INPUT_LOG_SCAN_H
#define PTXSTAT_INPUT_LOG_SCAN_H

#include "base/memory.h"
#include "base/slice.h"
#include "input/log/keywords.h"
#include "input/log/listing.h"

struct scanned_line {
    const char *start;
    const char *listing_start; /* NULL if the line is left to the parser */
    const char *end;           /* before its newline */
    struct listing listing;
};

/* Starts zeroed, and is released with free(scan.lines.items). */
struct scanned_text {
    struct slice text;
    ARRAY(struct scanned_line) lines;
    /* How far the parser has come. */
    const char *read_until;
    size_t lines_read;
};

/* Takes whole lines. The last may lack its newline only at the end of the input, and the byte after
 * it must then be readable. */
void scan_lines(struct scanned_text *scan, const struct keywords *keywords, struct slice text);

#endif

/* Reading files as text, and replacing them without ever leaving half of one. */
#ifndef PTXSTAT_FILE_H
#define PTXSTAT_FILE_H

#include "ptxstat/error.h"

#include <iconv.h>
#include <stdio.h>

/* Takes the next piece of a stream. Returning false ends the stream. */
typedef bool sink_function(void *context, struct slice piece, struct error *error);

/* Both pass on each piece as it arrives, so that a pipe is read live. */
bool read_descriptor(int descriptor, sink_function *sink, void *context, struct error *error);
bool read_file(const char *path, sink_function *sink, void *context, struct error *error);

/* Turns bytes into UTF-8 by their byte-order mark, and refuses what is no text. */
struct decoder {
    sink_function *sink;
    void *context;
    struct buffer held; /* the first bytes, and later a character that two pieces share */
    bool started, converts;
    iconv_t converter;
};

sink_function decoder_feed;
bool decoder_finish(struct decoder *decoder, struct error *error);
void decoder_release(struct decoder *decoder);

/* read_file() through a decoder. */
bool read_text_file(const char *path, sink_function *sink, void *context, struct error *error);

bool is_same_file(const char *path, const char *other_path);

/* A file that takes the place of `path` once it is whole. */
struct replacement {
    FILE *stream;
    char *path;
    char *temporary_path; /* NULL for a device or a pipe, which is written in place */
};

bool replacement_open(struct replacement *file, const char *path, struct error *error);
bool replacement_commit(struct replacement *file, struct error *error);

#endif

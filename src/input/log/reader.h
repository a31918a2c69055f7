/* Reads a log into a batch. It is created, fed bytes in pieces of any size, and finished, so files,
 * pipes, commands and fuzzers share one parser. */
#ifndef PTXSTAT_INPUT_LOG_READER_H
#define PTXSTAT_INPUT_LOG_READER_H

#include "base/error.h"
#include "base/file.h"
#include "base/slice.h"
#include "input/batch.h"
#include "input/loader.h"
#include "input/stream.h"

#include <stdbool.h>

/* The loader for logs. */
bool load_log(struct batch *batch, struct stream *stream, const struct load_options *options,
              struct error *error);

struct reader;

/* The batch starts empty. */
struct reader *reader_create(struct batch *batch, const struct load_options *options);
/* Its context is the reader. One that echoes never stops a stream: it reports at the finish. */
sink_function reader_feed;
/* Takes the command whose output this is, as a line that the input itself lacks. */
void reader_add_command(struct reader *reader, struct slice line);
/* Keeps the lines of nvcc's --verbose from the echo, until a command asks for them itself. */
void reader_hide_steps(struct reader *reader);
/* Messages call the input by `name`. `failure` is one that no line shows, such as an exit status,
 * or NULL. */
bool reader_finish(struct reader *reader, const char *name, const char *failure,
                   struct error *error);
void reader_destroy(struct reader *reader);

#endif

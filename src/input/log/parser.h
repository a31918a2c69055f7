/* Takes the scanned lines of one input in order, and hands each message to its tool's module. */
#ifndef PTXSTAT_INPUT_LOG_PARSER_H
#define PTXSTAT_INPUT_LOG_PARSER_H

#include "input/batch.h"
#include "input/log/keywords.h"
#include "input/log/scan.h"

#include <stdbool.h>

struct parser;

struct parser *parser_create(struct batch *batch, const struct keywords *keywords);
/* Reads the lines of a scan that start before `until`, which is a line's start or the scan's end.
 * Returns whether any of them listed resources. */
bool parser_read(struct parser *parser, struct scanned_text *scan, const char *until);
/* Whether a command so far has itself asked nvcc for its steps. */
bool parser_saw_verbose_command(const struct parser *parser);
/* Settles what had to wait for the end of the input. Messages call the input by this name. */
void parser_finish(struct parser *parser, const char *name);
void parser_destroy(struct parser *parser);

#endif

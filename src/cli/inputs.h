#ifndef PTXSTAT_INPUTS_H
#define PTXSTAT_INPUTS_H

#include "options.h"

/* Reads the command's output, the logs and folders, or else standard input. */
bool read_inputs(struct log *log, const struct options *options, struct error *error);

#endif

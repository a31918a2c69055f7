/* Turns the sum of the batches into a program. Each step has a file, and only reads the steps
 * before. */
#ifndef PTXSTAT_MODEL_MODEL_H
#define PTXSTAT_MODEL_MODEL_H

#include "base/threads.h"
#include "input/batch.h"
#include "model/program.h"

#include <stdbool.h>

/* What the user says that the input may not show. */
struct assumptions {
    const char *target;      /* for records that name none; may be NULL */
    const char *link_target; /* the same, only for a link whose compiles are not in the input */
    bool relocatable;
};

/* Destroys the batch, whose pools the program takes over. */
void program_build(struct program *program, struct batch *batch,
                   const struct assumptions *assumptions, struct threads *threads);

#endif

/* What the printed figures mean in each era and from each tool (see docs/reading-ptxas.md). */
#ifndef PTXSTAT_MODEL_MEANING_H
#define PTXSTAT_MODEL_MEANING_H

#include "base/labels.h"
#include "base/pool.h"
#include "gpu/usage.h"
#include "input/batch.h"
#include "model/links.h"

#include <stdbool.h>

/* All that the input says of one function for one target. */
struct evidence {
    const struct record *compiled, *linked; /* either may be NULL */
    const struct diagnostic *smem_error;    /* may be NULL */
    const struct labels *performance_notes;
};

/* The record whose figures count. */
const struct record *deciding_record(const struct evidence *evidence);

/* By run: whether it prints `N+M bytes smem` as the earliest toolkits do. The caller frees it. */
bool *find_early_pairs(const struct batch *batch);

/* Each thread needs its own. The pool gets what a usage points to. */
struct interpreter;

struct interpreter *interpreter_create(const struct links *links, const bool *prints_early_pairs,
                                       struct pool *values);
void interpreter_destroy(struct interpreter *interpreter);

/* With `least`, by the best of an ambiguous record's candidates in place of the worst. */
void interpret(struct usage *usage, struct interpreter *interpreter,
               const struct evidence *evidence, bool least);

#endif

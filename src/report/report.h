/* An outcome, with what its formats share: the order of things, and demangled names. */
#ifndef PTXSTAT_REPORT_REPORT_H
#define PTXSTAT_REPORT_REPORT_H

#include "baseline/comparison.h"
#include "check/outcome.h"
#include "names/demangle.h"
#include "report/repository.h"
#include "report/style.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

struct result_refs {
    const struct result **items;
    size_t count, capacity;
};

struct finding_refs {
    const struct finding **items;
    size_t count, capacity;
};

struct change_refs {
    const struct change **items;
    size_t count, capacity;
};

/* By normalised name and target. Findings about no entry come first, and removals last. */
struct ordered {
    struct result_refs results; /* kernels and device functions, less the excluded */
    struct finding_refs findings;
    struct change_refs changes;
};

struct report {
    const struct outcome *outcome;
    struct demangler demangler;
    struct repository *repository;
    struct ordered ordered; /* see in_order() */
    bool is_ordered;
};

struct report *report_create(const struct outcome *outcome);
void report_destroy(struct report *report);

/* Sorts on first use, as a large build's summary does without. */
const struct ordered *in_order(struct report *report);
/* A copy for one of several threads. It has its own demangler, which the caller releases, and it
 * may only read the rest. */
struct report report_for_thread(const struct report *report);
/* How many may work on it; 0 for one on each core. */
size_t report_threads(const struct report *report);
/* Sorted results lie all over memory. A walk over them calls this with each index, and then finds
 * what it reads in the processor's cache. */
void prefetch_results(const struct result_refs *results, size_t index);
/* A kernel, and not a device function or one that is excluded. */
bool is_shown(const struct result *result);

typedef void format_function(FILE *out, struct report *report, const struct style *style);

#endif

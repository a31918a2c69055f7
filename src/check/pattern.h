#ifndef PTXSTAT_PATTERN_H
#define PTXSTAT_PATTERN_H

#include "ptxstat/names.h"
#include "ptxstat/policy.h"

/* Searches the demangled name without its `void `, and the mangled one. If the search has to be
 * given up, that is no match, and `error` says so. */
bool pattern_matches(struct pattern *pattern, const char *name, struct demangler *demangler,
                     struct error *error);

#endif

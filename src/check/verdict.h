/* Sums the findings up: each entry's status, each GPU's verdict, and the exit status. */
#ifndef PTXSTAT_CHECK_VERDICT_H
#define PTXSTAT_CHECK_VERDICT_H

#include "check/findings.h"
#include "check/outcome.h"
#include "check/subject.h"

/* Counts a selected kernel into the summary. */
void count_into_summary(struct summary *summary, const struct subject *subject);
/* Adds the kernels that a part has counted to the whole, and sets the part back to none. */
void move_counts(struct outcome *whole, struct outcome *part);
/* Comes after all the rules. */
void sum_up(struct findings *findings);

#endif

#ifndef PTXSTAT_EXPLAIN_H
#define PTXSTAT_EXPLAIN_H

#include "ptxstat/rules.h"
#include "ptxstat/text.h"

/* What happened, why, and the usual cures: Markdown that also reads as plain text. */
void append_explanation(struct buffer *text, enum rule rule);

#endif

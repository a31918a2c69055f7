/* What the page shows of a kernel's figures. Kernels with equal facts share one item. */
#ifndef PTXSTAT_REPORT_HTML_FIGURES_H
#define PTXSTAT_REPORT_HTML_FIGURES_H

#include "base/pool.h"
#include "report/html/lists.h"
#include "report/kernel_sentences.h"

#include <stddef.h>
#include <stdint.h>

/* Returns the index that these facts will have in LIST_FIGURES. `copies` gets what they point to,
 * so that facts which are equal also have equal bytes. */
uint32_t share_figures(struct item_list *lists, struct pool *copies, struct kernel_facts facts);
/* Adds the items for all the facts that were shared, and the lists that they refer to. */
void add_figures(struct item_list *lists, size_t thread_count);

#endif

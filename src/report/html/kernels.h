/* The page's list of kernels, with their names, origins and figures. */
#ifndef PTXSTAT_REPORT_HTML_KERNELS_H
#define PTXSTAT_REPORT_HTML_KERNELS_H

#include "report/html/lists.h"
#include "report/html/rows.h"
#include "report/report.h"

enum { SHORT_NAME_WIDTH = 72 };

/* One item for each row. */
void add_kernels(struct item_list *lists, struct report *report, const struct page_rows *rows);

#endif

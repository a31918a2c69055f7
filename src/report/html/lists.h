/* The page's data: lists of JSON items that refer to one another by index, so that what many
 * kernels have in common is written once. page/data.js describes the items. */
#ifndef PTXSTAT_REPORT_HTML_LISTS_H
#define PTXSTAT_REPORT_HTML_LISTS_H

#include "base/buffer.h"
#include "base/json_output.h"
#include "base/pool.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum list_name {
    LIST_RUN,
    LIST_KERNELS,
    LIST_NAMES,
    LIST_ORIGINS,
    LIST_FIGURES,
    LIST_SMEM,
    LIST_LABELS,
    LIST_OCCUPANCIES,
    LIST_BLOCK_CURVES,
    LIST_SMEM_CURVES,
    LIST_GPU_CLASSES,
    LIST_FITS,
    LIST_CAUSES,
    LIST_RULES,
    LIST_TEXTS,
    LIST_CHANGES,
    LIST_MEASURES,
    LIST_COUNT
};

struct item_list {
    struct buffer json; /* the items, with commas between them */
    struct pool *keys;
};

struct item_place {
    uint32_t index;
    bool is_new; /* the caller must add the item, before any other to that list */
};

/* LIST_COUNT empty lists. */
struct item_list *lists_create(void);
void lists_destroy(struct item_list *lists);
/* Each as a script element that holds a JSON array. */
void lists_write(FILE *out, const struct item_list *lists);

/* Starts an item, which the caller writes as one value. */
struct json_output list_add(struct item_list *list);
/* Where the item with that key belongs. A key that is a struct must have no padding. */
struct item_place list_place(struct item_list *list, const void *key, size_t size);
/* The index of the text in LIST_TEXTS, or UNKNOWN for NULL. */
int64_t share_text(struct item_list *lists, const char *text);
/* One topic of report/kernel_sentences.h, as an element with two such indexes. */
void put_topic(struct json_output *json, struct item_list *lists, const char *heading,
               const char *text);

#endif

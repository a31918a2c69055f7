/* Sorts many texts on several threads. */
#ifndef PTXSTAT_BASE_SORT_H
#define PTXSTAT_BASE_SORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sorted_text {
    const char *text;
    uint32_t number; /* the caller's; it orders equal texts */
    bool is_repeat;  /* the sort sets it where the text equals the one before */
    uint64_t key;    /* for the sort alone */
};

/* As strcmp() orders them. `thread_count` is 0 for one on each core. */
void sort_texts(struct sorted_text *items, size_t count, size_t thread_count);

#endif

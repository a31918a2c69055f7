#include "ptxstat/memory.h"

#include <stdio.h>

void *allocated(void *memory)
{
    if (!memory) {
        fputs("ptxstat: out of memory; check the logs a few at a time\n", stderr);
        exit(2);
    }
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return allocated(calloc(MAX(count, 1), size));
}

void *grow(void *items, size_t needed, size_t *capacity, size_t size)
{
    *capacity = MAX(needed, *capacity + *capacity / 2 + 8);
    return allocated(reallocarray(items, *capacity, size));
}

#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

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

/* Huge pages are not asked for: a virtual machine's host takes idle ones back, and they then cost
 * three times as much as small ones. */
void *prefaulted(void *memory, size_t size)
{
    enum { WORTH_A_CALL = 64 << 10, POPULATE_WRITE = 23 }; /* Older headers lack its name. */
    if (size >= WORTH_A_CALL) {
        size_t into_page = (uintptr_t)memory % (size_t)getpagesize();
        madvise((char *)memory - into_page, size + into_page, POPULATE_WRITE);
    }
    return memory;
}

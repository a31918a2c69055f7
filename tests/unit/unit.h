/* cmocka, after the headers that it needs, and a seeded source of numbers. */
#ifndef PTXSTAT_UNIT_H
#define PTXSTAT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail /* the library has a function of that name */

#include "pipeline.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* From 0 to `bound` - 1. */
static inline int random_below(uint64_t *seed, int bound)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int)((*seed >> 33) % (uint64_t)bound);
}

#endif

/* Allocation that cannot fail, and growable arrays. Running out of memory exits with status 2. */
#ifndef PTXSTAT_BASE_MEMORY_H
#define PTXSTAT_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define COUNT(table) (sizeof(table) / sizeof *(table))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Returns what a library has just allocated, or exits if that is NULL. */
__attribute__((returns_nonnull)) void *allocated(void *memory);
/* Zero-filled. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);
/* Reallocates to hold at least `needed` items. */
__attribute__((returns_nonnull)) void *grow(void *items, size_t needed, size_t *capacity,
                                            size_t size);

/* For fresh memory that is about to be filled: one call maps it faster than a fault for each page.
 * It changes no byte, and returns its argument. */
void *prefaulted(void *memory, size_t size);

/* Stands where an index into an array is missing. */
#define NO_INDEX UINT32_MAX

/* Starts zeroed, and is released with free(array.items). */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define APPEND(array, ...)                                                                         \
    do {                                                                                           \
        if ((array).count == (array).capacity)                                                     \
            (array).items =                                                                        \
                grow((array).items, (array).count + 1, &(array).capacity, sizeof *(array).items);  \
        (array).items[(array).count] = (__VA_ARGS__);                                              \
        (array).count++;                                                                           \
    } while (0)

#define LAST(array) ((array).items[(array).count - 1])

#define FOR_EACH(type, item, array)                                                                \
    for (type *item = (array).items; item && item < (array).items + (array).count; item++)

#define SORT(array, compare)                                                                       \
    do {                                                                                           \
        if ((array).count > 1)                                                                     \
            qsort((array).items, (array).count, sizeof *(array).items, compare);                   \
    } while (0)

/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif

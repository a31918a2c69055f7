/* Tests sixteen bytes of a text at once. The compiler turns these vectors into the processor's own
 * instructions, and a comparison gives all ones in each byte where it holds. */
#ifndef PTXSTAT_BASE_BYTE_BLOCK_H
#define PTXSTAT_BASE_BYTE_BLOCK_H

#include "base/memory.h"
#include "base/slice.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* They are signed, so those beyond ASCII are below zero. */
typedef int8_t byte_block __attribute__((vector_size(16)));

/* It must leave a space unmarked. */
typedef byte_block byte_class(byte_block bytes);

ALWAYS_INLINE byte_block block_at(const char *bytes)
{
    byte_block block;
    memcpy(&block, bytes, sizeof block);
    return block;
}

/* Each byte of the text is in it, perhaps twice. Spaces fill the rest. */
ALWAYS_INLINE byte_block block_of_short_text(struct slice text)
{
    typedef uint64_t halves __attribute__((vector_size(16)));
    uint64_t first = 0x2020202020202020U, last = first;
    if (text.length >= sizeof first) {
        memcpy(&first, text.text, sizeof first);
        memcpy(&last, text.text + text.length - sizeof last, sizeof last);
    } else {
        for (size_t i = 0; i < text.length; i++)
            first = first << 8 | (uint8_t)text.text[i];
    }
    return (byte_block)(halves){first, last};
}

/* For a class that is rare: it reads the whole text. */
ALWAYS_INLINE bool any_byte_is(byte_class *is_of_class, struct slice text)
{
    const size_t size = sizeof(byte_block);
    byte_block marks = is_of_class(text.length < size ? block_of_short_text(text)
                                                      : block_at(text.text + text.length - size));
#pragma GCC unroll 2
    for (size_t i = 0; i + size < text.length; i += size)
        marks |= is_of_class(block_at(text.text + i));
    uint64_t words[2];
    memcpy(words, &marks, sizeof words);
    return words[0] | words[1];
}

#endif

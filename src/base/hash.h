/* A quick hash for tables in memory. It is inline, so that it is unrolled for a struct. */
#ifndef PTXSTAT_BASE_HASH_H
#define PTXSTAT_BASE_HASH_H

#include "base/memory.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

ALWAYS_INLINE uint64_t hash_mix(uint64_t one, uint64_t other)
{
    __extension__ typedef unsigned __int128 wide;
    wide product = (wide)(one ^ 0x9e3779b97f4a7c15U) * (other ^ 0xc2b2ae3d27d4eb4fU);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

ALWAYS_INLINE uint64_t hash_block(const char *bytes)
{
    uint64_t words[2];
    memcpy(words, bytes, sizeof words);
    return hash_mix(words[0], words[1]);
}

/* No block's multiplication waits for another's. The last block may overlap the one before. */
ALWAYS_INLINE uint32_t hash_bytes(const void *bytes, size_t size)
{
    enum { BLOCK = 16 };
    const char *at = bytes;
    uint64_t sum = size;
    if (size < BLOCK) {
        for (size_t i = 0; i < size; i++)
            sum = hash_mix(sum, (uint8_t)at[i]);
        return (uint32_t)sum;
    }
    const char *last = at + size - BLOCK;
    for (; at < last; at += BLOCK)
        sum = (sum << 23 | sum >> 41) + hash_block(at);
    return (uint32_t)hash_mix(sum, hash_block(last));
}

#endif

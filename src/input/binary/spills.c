#include "input/binary/spills.h"

#include "base/memory.h"
#include "base/slice.h"
#include "input/binary/bytes.h"

#include <stdint.h>

/* An item of the list is a kind and an address. */
enum { ITEM_SIZE = 8, KIND_SPILL = 1 };

/* A large cubin has left the cache by the time that it is unpacked, so code is asked for early. */
enum { AHEAD = 32 };

/* The list's length is kept in 16 bits, so a longer list loses this many items from its end. */
enum { LOST_ITEMS = (UINT16_MAX + 1) / ITEM_SIZE };

/* Where the fields of an instruction are. Each lies within two bytes. */
struct encoding {
    int first_target;
    uint32_t size;
    uint32_t opcode_at, opcode_mask;
    uint32_t width_at, width_shift;
    uint32_t local_store, local_load;
    uint32_t shared_store, shared_load; /* ptxas leaves these spills out of its sums */
};

static const struct encoding encodings[] = {
    {70, 16, 0, 0x0fff, 9, 1, 0x0387, 0x0983, 0x0388, 0x0984},
    {50, 8, 6, 0xfff8, 6, 0, 0xef50, 0xef40, 0xef58, 0xef48},
};

static const struct encoding *encoding_for(int target)
{
    for (size_t i = 0; i < COUNT(encodings); i++)
        if (target >= encodings[i].first_target)
            return &encodings[i];
    return NULL;
}

static uint32_t opcode_of(const struct encoding *encoding, struct slice code, uint64_t address)
{
    return (uint32_t)number_at(code, address + encoding->opcode_at, 2) & encoding->opcode_mask;
}

/* 0 for a width that no known instruction has. */
static int32_t width_of(const struct encoding *encoding, struct slice code, uint64_t address)
{
    static const int32_t widths[8] = {1, 1, 2, 2, 4, 8, 16, 0};
    return widths[number_at(code, address + encoding->width_at, 1) >> encoding->width_shift & 7];
}

static bool is_local(const struct encoding *encoding, uint32_t opcode)
{
    return opcode == encoding->local_store || opcode == encoding->local_load;
}

static bool is_shared(const struct encoding *encoding, uint32_t opcode)
{
    return opcode == encoding->shared_store || opcode == encoding->shared_load;
}

static bool has_room_for_lost_items(const struct encoding *encoding, struct slice rest,
                                    bool spills_to_shared)
{
    size_t candidates = 0;
    if (rest.length / encoding->size < LOST_ITEMS)
        return false;
    for (size_t address = 0; address < rest.length; address += encoding->size) {
        uint32_t opcode = opcode_of(encoding, rest, address);
        candidates +=
            is_local(encoding, opcode) || (spills_to_shared && is_shared(encoding, opcode));
    }
    return candidates >= LOST_ITEMS;
}

bool find_spills(struct spill_list *spills, struct slice listed, struct slice code, int target)
{
    const struct encoding *encoding = encoding_for(target);
    if (!encoding || listed.length % ITEM_SIZE != 0)
        return false;
    uint64_t listed_end = 0;
    bool spills_to_shared = false;
    for (size_t at = 0; at < listed.length; at += ITEM_SIZE) {
        uint32_t address = u32_at(listed, at + 4);
        __builtin_prefetch(bytes_from(code, u32_at(listed, at + 4 + AHEAD * ITEM_SIZE)).text);
        if (u32_at(listed, at) != KIND_SPILL || !holds_range(code, address, encoding->size))
            return false;
        listed_end = MAX(listed_end, (uint64_t)address + encoding->size);
        uint32_t opcode = opcode_of(encoding, code, address);
        int32_t width = width_of(encoding, code, address);
        if (is_shared(encoding, opcode))
            spills_to_shared = true;
        else if (!is_local(encoding, opcode) || width == 0)
            return false;
        else if (opcode == encoding->local_store)
            APPEND(*spills, (struct spill){address, .stores = width});
        else
            APPEND(*spills, (struct spill){address, .loads = width});
    }
    return !has_room_for_lost_items(encoding, bytes_from(code, listed_end), spills_to_shared);
}

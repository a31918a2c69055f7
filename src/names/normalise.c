/* Takes out of a mangled name what the folder, the process or the list of targets put into it. */
#include "names/normalise.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/memory.h"
#include "base/slice.h"
#include "base/wording.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const struct unstable_identifier {
    const char *prefix;
    size_t underscore; /* where in the prefix its first one is */
    bool digit_follows;
    const char *replacement;
} unstable_identifiers[] = {
    {"_GLOBAL__N__", 0, false, "12_GLOBAL__N_1"},
    {"_INTERNAL_", 0, false, "9_INTERNAL"},
    {"CUB_", 3, true, "3CUB"},
    {"THRUST_", 6, true, "6THRUST"},
};

const char *without_static_prefix(const char *name)
{
    if (name[0] != '_' || name[1] != '_' ||
        strncmp(name, "__nv_static_", strlen("__nv_static_")) != 0)
        return name;
    char *rest;
    unsigned long length = strtoul(name + strlen("__nv_static_"), &rest, 10);
    return *rest == '_' && length < strlen(rest) - 1 && rest[1 + length] == '_' ? rest + length + 2
                                                                                : name;
}

/* After its prefix and perhaps a hash, such an identifier gives the length of its file's name. */
static size_t least_length(const struct unstable_identifier *kind, const char *identifier)
{
    const char *rest = identifier + strlen(kind->prefix);
    if (strspn(rest, "0123456789abcdef") == 8 && rest[8] == '_')
        rest += 9;
    size_t file_name = kind->digit_follows ? 0 : strtoul(rest, NULL, 10);
    return (size_t)(rest - identifier) + MIN(file_name, 999);
}

/* The digits before an identifier may begin with the end of the previous one, so its length is
 * the shortest run of them that is large enough. Empty if none is. */
static struct slice with_length_prefix(const struct unstable_identifier *kind, struct slice unread,
                                       const char *identifier)
{
    size_t least = least_length(kind, identifier), length = 0;
    const char *start = identifier;
    for (size_t scale = 1; scale <= 1000 && start > unread.text && is_digit(start[-1]);
         scale *= 10) {
        length += scale * (size_t)(*--start - '0');
        if (length >= MAX(least, 10) && length <= (size_t)(slice_end(unread) - identifier))
            return slice_between(start, identifier + length);
    }
    return (struct slice){identifier, 0};
}

static bool starts_here(const struct unstable_identifier *kind, struct slice unread,
                        const char *underscore)
{
    if ((size_t)(underscore - unread.text) < kind->underscore)
        return false;
    const char *start = underscore - kind->underscore;
    return *start == kind->prefix[0] && strncmp(start, kind->prefix, strlen(kind->prefix)) == 0 &&
           (!kind->digit_follows || is_digit(underscore[1]));
}

static struct slice without_copy_number(struct slice name)
{
    size_t length = name.length;
    while (length > 0 && is_digit(name.text[length - 1]))
        length--;
    return length > 1 && length < name.length && name.text[length - 1] == '$'
               ? (struct slice){name.text, length - 1}
               : name;
}

void normalise_name(struct buffer *normal, const char *name)
{
    struct slice unread = without_copy_number(slice_of(without_static_prefix(name)));
    buffer_truncate(normal, 0);
    for (const char *at = unread.text; (at = memchr(at, '_', (size_t)(slice_end(unread) - at)));
         at++) {
        if (at[1] < '0' || at[1] > 'I')
            continue;
        for (size_t i = 0; i < COUNT(unstable_identifiers); i++) {
            const struct unstable_identifier *kind = &unstable_identifiers[i];
            struct slice found = starts_here(kind, unread, at)
                                     ? with_length_prefix(kind, unread, at - kind->underscore)
                                     : (struct slice){at, 0};
            if (found.length == 0)
                continue;
            buffer_append(normal, slice_between(unread.text, found.text));
            buffer_add(normal, kind->replacement);
            unread = slice_between(slice_end(found), slice_end(unread));
            at = unread.text - 1;
            break;
        }
    }
    buffer_append(normal, unread);
}

struct slice mangled_family(const char *name)
{
    struct slice whole = slice_of(without_static_prefix(name));
    if (!slice_starts_with(whole, "_Z"))
        return whole;
    const char *at = whole.text + 2;
    for (at += strspn(at, "NL"); is_digit(*at); at += *at == 'L') {
        char *identifier;
        unsigned long length = strtoul(at, &identifier, 10);
        at = identifier + MIN(length, (size_t)(slice_end(whole) - identifier));
    }
    return at > whole.text + strlen("_ZN") ? slice_between(whole.text, at) : whole;
}

static uint8_t reversed(uint8_t bits)
{
    bits = (uint8_t)(bits << 4 | bits >> 4);
    bits = (uint8_t)((bits & 0x33) << 2 | (bits >> 2 & 0x33));
    return (uint8_t)((bits & 0x55) << 1 | (bits >> 1 & 0x55));
}

/* An id is the start of a CRC-32/MPEG-2. zlib's CRC is four times as fast as libiberty's, and is
 * the same with each byte's bits reversed. */
struct number_text name_id(const char *name)
{
    struct buffer normal = {0};
    normalise_name(&normal, name);
    uint8_t *bytes = (uint8_t *)normal.text;
    for (size_t i = 0, length = normal.length; i < length; i++)
        bytes[i] = reversed(bytes[i]);
    uLong checksum = ~crc32(0, bytes, (uInt)normal.length);
    free(normal.text);
    static const char hex_of_reversed_bits[] = "084c2a6e195d3b7f";
    struct number_text id = {{0}};
    for (size_t i = 0; i < NAME_ID_LENGTH; i++, checksum >>= 4)
        id.text[i] = hex_of_reversed_bits[checksum & 0xf];
    return id;
}

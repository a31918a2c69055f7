#include "base/wording.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/figure.h"
#include "base/memory.h"

#include <endian.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NUMBER = sizeof "-9,223,372,036,854,775,808" };

static uint64_t magnitude_of(int64_t number)
{
    return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

/* Figures are mostly small, and those are counted with no branch. */
ALWAYS_INLINE size_t length_of(int64_t number, bool with_commas)
{
    uint64_t rest = magnitude_of(number);
    size_t digits = 1U + (rest >= 10) + (rest >= 100) + (rest >= 1000) + (rest >= 10000);
    for (uint64_t power = 100000; power <= rest; power *= 10)
        digits++;
    return (number < 0) + digits + (with_commas ? (digits - 1) / 3 : 0);
}

/* Returns the length. Not printf: its grouping needs a locale, and a large report writes millions
 * of numbers. */
ALWAYS_INLINE size_t write_digits(char *text, int64_t number, bool with_commas)
{
    size_t length = length_of(number, with_commas);
    uint64_t rest = magnitude_of(number);
    *text = '-';
    text[length] = '\0';
    for (size_t from_end = 1; from_end + (number < 0) <= length; from_end++) {
        bool is_comma = with_commas && from_end % 4 == 0;
        text[length - from_end] = (char)(is_comma ? ',' : '0' + rest % 10);
        rest = is_comma ? rest : rest / 10;
    }
    return length;
}

size_t grouped_length(int64_t number)
{
    return length_of(number, true);
}

void append_grouped(struct buffer *text, int64_t number)
{
    buffer_reserve(text, LONGEST_NUMBER);
    text->length += write_digits(text->text + text->length, number, true);
}

/* Eight decimal digits, one in each byte, with the first in the lowest. Each step halves all the
 * groups of digits at once. For groups this small, x * 10486 >> 20 is x / 100, and x * 103 >> 10 is
 * x / 10; the masks keep each quotient within its group. */
static uint64_t eight_digits(uint64_t number)
{
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x7f0000007fU;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & 0xf000f000f000fU;
    return tens | (twos - 10 * tens) << 8;
}

/* A figure's count of digits cannot be guessed, so there is no branch on it where the digits and
 * their terminator fit in one word. */
void append_decimal(struct buffer *text, int64_t number)
{
    buffer_reserve(text, LONGEST_NUMBER);
    char *end = text->text + text->length;
    if (number < 0 || number >= 10000000) {
        text->length += write_digits(end, number, false);
        return;
    }
    uint64_t digits = eight_digits((uint64_t)number);
    unsigned zeros = (unsigned)__builtin_ctzll(digits | 1ULL << 56) / 8;
    uint64_t terminated = htole64((digits | '0' * (UINT64_MAX / UINT8_MAX)) >> 8 * zeros);
    text->length += sizeof digits - zeros;
    memcpy(end, &terminated, sizeof terminated);
}

struct number_text decimal(int64_t number)
{
    struct number_text result;
    write_digits(result.text, number, false);
    return result;
}

struct number_text grouped(int64_t number)
{
    struct number_text result;
    write_digits(result.text, number, true);
    return result;
}

struct number_text figure_text(int64_t number)
{
    return number == UNKNOWN ? (struct number_text){"unknown"} : grouped(number);
}

struct number_text counted(int64_t number, const char *noun)
{
    struct number_text result = grouped(number);
    size_t length = strlen(result.text);
    snprintf(result.text + length, sizeof result.text - length, " %s%s", noun,
             number == 1 ? "" : "s");
    return result;
}

static size_t edit_distance(const char *typed, const char *word)
{
    enum { LONGEST_WORD = 40 };
    size_t row[LONGEST_WORD + 1], length = MIN(strlen(word), LONGEST_WORD);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (to_lower(*typed) != word[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

/* A shared start counts for more than the distance, as people abbreviate. */
static int64_t remoteness(const char *typed, const char *word)
{
    size_t shared = 0;
    while (word[shared] && to_lower(typed[shared]) == word[shared])
        shared++;
    return (int64_t)edit_distance(typed, word) - (int64_t)shared;
}

const char *nearer_word(const char *typed, const char *best, const char *candidate)
{
    return best && remoteness(typed, best) <= remoteness(typed, candidate) ? best : candidate;
}

bool could_be_meant(const char *typed, const char *word)
{
    return edit_distance(typed, word) * 3 <= strlen(word) ||
           (strlen(typed) > 3 && strncmp(typed, word, strlen(typed)) == 0);
}

/* The tokens of a line. Each function skips blanks, then consumes one token or nothing. */
#ifndef PTXSTAT_INPUT_LOG_LEXER_H
#define PTXSTAT_INPUT_LOG_LEXER_H

#include "base/ascii.h"
#include "base/figure.h"
#include "base/memory.h"
#include "base/slice.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { MAX_NAME_LENGTH = 256 << 10 };

struct lexer {
    const char *at, *end;
    /* A name that is likely to come next, or empty. Comparing it is quicker than scanning it, and
     * tells where a name with spaces ends. */
    struct slice expected_name;
};

/* What the tokens of a pattern held. Those that it lacks may be left as they were. */
struct captures {
    int64_t numbers[4];
    struct slice name; /* the first, if the pattern has several */
};

#define NO_CAPTURES ((struct captures){.numbers = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN}})

/* The smallest tokens are inline: a large log has hundreds of millions. */

/* It looks at the byte before the lexer, so something must have been consumed. */
ALWAYS_INLINE bool is_inside_word(const struct lexer *lexer)
{
    return lexer->at < lexer->end && is_word_char(lexer->at[0]) && is_word_char(lexer->at[-1]);
}

ALWAYS_INLINE void lex_blanks(struct lexer *lexer)
{
    while (lexer->at < lexer->end && is_blank(*lexer->at))
        lexer->at++;
}

ALWAYS_INLINE bool lex_at_end(struct lexer *lexer)
{
    lex_blanks(lexer);
    return lexer->at == lexer->end;
}

ALWAYS_INLINE bool lex_char(struct lexer *lexer, char c)
{
    if (lex_at_end(lexer) || *lexer->at != c)
        return false;
    lexer->at++;
    return true;
}

/* Decimal, or hexadecimal after 0x. One that overflows becomes INT64_MAX. */
ALWAYS_INLINE bool lex_number(struct lexer *lexer, int64_t *number)
{
    if (lex_at_end(lexer) || !is_digit(*lexer->at))
        return false;
    const char *at = lexer->at, *end = lexer->end;
    int64_t value = 0;
    for (; at < end && is_digit(*at); at++)
        value = value > INT64_MAX / 16 ? INT64_MAX : value * 10 + (*at - '0');
    if (value == 0 && end - at > 1 && *at == 'x' && is_hex_digit(at[1]))
        for (at++; at < end && is_hex_digit(*at); at++)
            value = value > INT64_MAX / 16 ? INT64_MAX : value * 16 + hex_digit_value(*at);
    lexer->at = at;
    *number = value;
    return true;
}

/* Letters, digits and underscores, starting with a letter. */
bool lex_word(struct lexer *lexer);
/* An argument of a shell command, without its quotes. */
bool lex_argument(struct lexer *lexer, struct slice *argument);

/* For lex_pattern() alone: where the match ends, or NULL. They take copies of the lexer's parts, so
 * that the caller's can stay in registers. */
const char *lex_last_name(const char *at, const char *end, struct slice expected, char sigil,
                          struct slice *name);
const char *lex_rest_of_pattern(struct lexer lexer, const char *pattern, struct captures *captures);

/* Consumes the tokens that a pattern describes, or nothing. In a pattern,
 *
 *     a space   is any run of blanks, even none
 *     #0 to #3  is a number, and its place in `numbers`
 *     '         is a name in straight or curly quotes
 *     @         is a name, quoted or bare
 *     %         is a word
 *     ~         skips ahead until the rest matches
 *
 * and any other character stands for itself. A pattern never ends inside a word.
 *
 * For a constant pattern the compiler folds its opening literals into a few comparisons, which
 * is why the loops over the busiest tables are unrolled. */
ALWAYS_INLINE bool lex_pattern(struct lexer *lexer, const char *pattern, struct captures *captures)
{
    lex_blanks(lexer);
    const char *start = lexer->at;
    size_t room = (size_t)(lexer->end - start);
    size_t word = strcspn(pattern, " #'@%~"), literals = strcspn(pattern, "#'@%~");
    if (room < word || memcmp(start, pattern, word) != 0)
        return false;
    size_t matched = room >= literals && memcmp(start, pattern, literals) == 0 ? literals : word;
    struct lexer after = {.at = start + matched, .end = lexer->end};
    if ((pattern[matched] == '\'' || pattern[matched] == '@') && pattern[matched + 1] == '\0')
        after.at = lex_last_name(after.at, after.end, lexer->expected_name, pattern[matched],
                                 &captures->name);
    else if (pattern[matched] != '\0')
        after.at = lex_rest_of_pattern((struct lexer){after.at, after.end, lexer->expected_name},
                                       pattern + matched, captures);
    else if (is_inside_word(&after))
        return false;
    if (after.at)
        lexer->at = after.at;
    return after.at != NULL;
}

/* The same, for a pattern whose captures do not matter. */
ALWAYS_INLINE bool lex_phrase(struct lexer *lexer, const char *pattern)
{
    struct captures unused;
    return lex_pattern(lexer, pattern, &unused);
}

#endif

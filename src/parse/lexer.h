/* The tokens of a line. Each function skips blanks, then consumes one token or nothing. */
#ifndef PTXSTAT_LEXER_H
#define PTXSTAT_LEXER_H

#include "ptxstat/text.h"

struct lexer {
    const char *at, *end;
    /* A name that is likely to come next, or empty. Comparing it is quicker than scanning it, and
     * tells where a name with spaces ends. */
    struct slice expected_name;
};

/* What the tokens of a pattern held. Numbers start UNKNOWN, and names empty. */
struct captures {
    int64_t numbers[3];
    struct slice name, second_name;
};

bool is_word_char(char c);

void lex_blanks(struct lexer *lexer);
bool lex_at_end(struct lexer *lexer);
bool lex_char(struct lexer *lexer, char c);
/* Decimal, or hexadecimal after 0x. One that overflows becomes INT64_MAX. */
bool lex_number(struct lexer *lexer, int64_t *number);
/* Letters, digits and underscores, starting with a letter. */
bool lex_word(struct lexer *lexer);
/* An argument of a shell command, without its quotes. */
bool lex_argument(struct lexer *lexer, struct slice *argument);

/* Consumes the tokens that a pattern describes, or nothing. In a pattern,
 *
 *     a space   is any run of blanks, even none
 *     #0 to #2  is a number, and its place in `numbers`
 *     '         is a name in straight or curly quotes
 *     @         is a name, quoted or bare
 *     %         is a word
 *     ~         skips ahead until the rest matches
 *
 * and any other character stands for itself. A pattern never ends inside a word. */
bool lex_pattern(struct lexer *lexer, const char *pattern, struct captures *captures);
/* The same, for a pattern whose captures do not matter. */
bool lex_phrase(struct lexer *lexer, const char *pattern);

#endif

#include "lexer.h"

#include "ptxstat/memory.h"
#include "ptxstat/reader.h"

#include <libiberty/safe-ctype.h>
#include <string.h>

/* How far `~` looks. A bound keeps the time for a line in step with its length. */
enum { LONGEST_SKIP = 400 };

/* UTF-8 and Windows-1252 curly quotes come from forums and word processors. */
static const struct {
    const char *open, *close;
} quotes[] = {
    {"'", "'"},
    {"\xe2\x80\x98", "\xe2\x80\x99"},
    {"\xe2\x80\x99", "\xe2\x80\x99"},
    {"\x91", "\x92"},
    {"\\'", "\\'"},
    {"&#39;", "&#39;"},
};

bool is_word_char(char c)
{
    return ISIDNUM(c);
}

static bool is_name_char(char c)
{
    return ISIDNUM(c) || c == '$' || c == '.';
}

static struct slice rest_of(const struct lexer *lexer)
{
    return slice_between(lexer->at, lexer->end);
}

void lex_blanks(struct lexer *lexer)
{
    const char *at = lexer->at;
    while (at < lexer->end && ISBLANK(*at))
        at++;
    lexer->at = at;
}

bool lex_at_end(struct lexer *lexer)
{
    lex_blanks(lexer);
    return lexer->at == lexer->end;
}

bool lex_char(struct lexer *lexer, char c)
{
    if (lex_at_end(lexer) || *lexer->at != c)
        return false;
    lexer->at++;
    return true;
}

bool lex_number(struct lexer *lexer, int64_t *number)
{
    if (lex_at_end(lexer) || !ISDIGIT(*lexer->at))
        return false;
    const char *at = lexer->at;
    bool hexadecimal = lexer->end - at > 2 && at[0] == '0' && at[1] == 'x' && ISXDIGIT(at[2]);
    int64_t value = 0;
    for (at += hexadecimal ? 2 : 0; at < lexer->end && (hexadecimal ? ISXDIGIT(*at) : ISDIGIT(*at));
         at++) {
        int digit = ISDIGIT(*at) ? *at - '0' : TOLOWER(*at) - 'a' + 10;
        value = value > INT64_MAX / 32 ? INT64_MAX : value * (hexadecimal ? 16 : 10) + digit;
    }
    lexer->at = at;
    *number = value;
    return true;
}

bool lex_word(struct lexer *lexer)
{
    if (lex_at_end(lexer) || !ISALPHA(*lexer->at))
        return false;
    while (lexer->at < lexer->end && is_word_char(*lexer->at))
        lexer->at++;
    return true;
}

bool lex_argument(struct lexer *lexer, struct slice *argument)
{
    if (lex_at_end(lexer))
        return false;
    const char *start = lexer->at;
    const char *close = *start == '"' || *start == '\''
                            ? memchr(start + 1, *start, rest_of(lexer).length - 1)
                            : NULL;
    if (close) {
        *argument = slice_between(start + 1, close);
        lexer->at = close + 1;
        return true;
    }
    while (lexer->at < lexer->end && !ISBLANK(*lexer->at))
        lexer->at++;
    *argument = slice_between(start, lexer->at);
    return true;
}

static bool lex_quoted_name(struct lexer *lexer, struct slice *name)
{
    lex_blanks(lexer);
    for (size_t i = 0; i < COUNT(quotes); i++) {
        if (!slice_starts_with(rest_of(lexer), quotes[i].open))
            continue;
        struct slice inside = slice_between(lexer->at + strlen(quotes[i].open), lexer->end);
        inside.length = MIN(inside.length, MAX_NAME_LENGTH + strlen(quotes[i].close));
        const char *close = slice_find(inside, quotes[i].close);
        if (!close)
            return false;
        *name = slice_between(inside.text, close);
        lexer->at = close + strlen(quotes[i].close);
        return true;
    }
    return false;
}

/* Where a name that was already demangled ends, as in `void f<int>(int*, int)`; else NULL. */
static const char *end_of_signature(struct slice text)
{
    if (slice_starts_with(text, "_Z"))
        return NULL;
    text.length = MIN(text.length, MAX_NAME_LENGTH);
    const char *open = memchr(text.text, '(', MIN(text.length, LONGEST_SKIP));
    if (!open || open == text.text || !(is_word_char(open[-1]) || open[-1] == '>'))
        return NULL;
    const char *close = memrchr(open, ')', (size_t)(slice_end(text) - open));
    return close ? close + 1 : NULL;
}

static const char *end_of_bare_name(const struct lexer *lexer)
{
    struct slice rest = rest_of(lexer), expected = lexer->expected_name;
    if (expected.length > 0 && expected.length <= rest.length &&
        memcmp(rest.text, expected.text, expected.length) == 0 &&
        (expected.length == rest.length || !is_name_char(rest.text[expected.length])))
        return rest.text + expected.length;
    const char *end = end_of_signature(rest);
    if (end)
        return end;
    for (end = rest.text; end < lexer->end && is_name_char(*end);)
        end++;
    while (end > rest.text && end[-1] == '.') /* the full stop of the sentence */
        end--;
    return end;
}

static bool lex_name(struct lexer *lexer, struct slice *name)
{
    if (lex_at_end(lexer))
        return false;
    if (!is_name_char(*lexer->at) && *lexer->at != '(')
        return lex_quoted_name(lexer, name);
    *name = slice_between(lexer->at, end_of_bare_name(lexer));
    lexer->at = slice_end(*name);
    return name->length > 0 && name->length <= MAX_NAME_LENGTH;
}

/* Matches up to the pattern's end or its next `~`, and returns that place; NULL on a mismatch. */
static const char *lex_tokens(struct lexer *lexer, const char *pattern, struct captures *captures)
{
    for (;; pattern++) {
        struct slice *name = captures->name.text ? &captures->second_name : &captures->name;
        bool matched = true;
        switch (*pattern) {
        case '\0':
            return is_word_char(pattern[-1]) && lexer->at < lexer->end && is_word_char(*lexer->at)
                       ? NULL
                       : pattern;
        case '~':
            return pattern;
        case ' ':
            lex_blanks(lexer);
            break;
        case '#':
            matched = lex_number(lexer, &captures->numbers[*++pattern - '0']);
            break;
        case '\'':
            matched = lex_quoted_name(lexer, name);
            break;
        case '@':
            matched = lex_name(lexer, name);
            break;
        case '%':
            matched = lex_word(lexer);
            break;
        default:
            matched = lexer->at < lexer->end && *lexer->at++ == *pattern;
        }
        if (!matched)
            return NULL;
    }
}

static const char *lex_tokens_ahead(struct lexer *lexer, const char *pattern,
                                    struct captures *captures)
{
    const char *last = lexer->at + MIN(rest_of(lexer).length, LONGEST_SKIP);
    for (const char *start = lexer->at; start < last; start++) {
        if (*start != *pattern)
            continue;
        struct captures attempt = *captures;
        lexer->at = start;
        const char *rest = lex_tokens(lexer, pattern, &attempt);
        if (rest) {
            *captures = attempt;
            return rest;
        }
    }
    return NULL;
}

bool lex_pattern(struct lexer *lexer, const char *pattern, struct captures *captures)
{
    if (lex_at_end(lexer) || (ISALPHA(*pattern) && *pattern != *lexer->at))
        return false;
    const char *start = lexer->at;
    *captures = (struct captures){.numbers = {UNKNOWN, UNKNOWN, UNKNOWN}};
    pattern = lex_tokens(lexer, pattern, captures);
    while (pattern && *pattern == '~')
        pattern = lex_tokens_ahead(lexer, pattern + 1, captures);
    if (!pattern)
        lexer->at = start;
    return pattern != NULL;
}

bool lex_phrase(struct lexer *lexer, const char *pattern)
{
    struct captures unused;
    return lex_pattern(lexer, pattern, &unused);
}

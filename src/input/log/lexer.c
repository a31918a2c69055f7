#include "input/log/lexer.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "base/slice.h"

#include <string.h>

/* How far `~` looks. A bound keeps the time for a line in step with its length. */
enum { LONGEST_SKIP = 400 };

/* UTF-8 and Windows-1252 curly quotes come from forums and word processors, and escaped ones
 * from JSON and HTML. */
static const struct {
    const char *open, *close;
} other_quotes[] = {
    {"\xe2\x80\x98", "\xe2\x80\x99"},
    {"\xe2\x80\x99", "\xe2\x80\x99"},
    {"\x91", "\x92"},
    {"\\'", "\\'"},
    {"&#39;", "&#39;"},
    {"\\u0027", "\\u0027"},
};

static bool is_name_char(char c)
{
    return is_word_char(c) || c == '$' || c == '.';
}

static struct slice rest_of(const struct lexer *lexer)
{
    return slice_between(lexer->at, lexer->end);
}

bool lex_word(struct lexer *lexer)
{
    if (lex_at_end(lexer) || !is_letter(*lexer->at))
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
    while (lexer->at < lexer->end && !is_blank(*lexer->at))
        lexer->at++;
    *argument = slice_between(start, lexer->at);
    /* The command may itself stand in quotes, or before another. */
    while (argument->length > 1 && strchr("\"';)", slice_end(*argument)[-1]))
        argument->length--;
    return true;
}

/* llvm-cxxfilt puts quotes inside a name, as in `f<'lambda'(int)>`. */
ALWAYS_INLINE const char *find_closing_quote(struct slice text)
{
    const char *end = slice_end(text), *quote = memchr(text.text, '\'', text.length);
    while (quote && end - quote > 1 && is_letter(quote[1])) {
        const char *inner_end = memchr(quote + 1, '\'', (size_t)(end - quote - 1));
        const char *next =
            inner_end ? memchr(inner_end + 1, '\'', (size_t)(end - inner_end - 1)) : NULL;
        if (!next)
            break;
        quote = next;
    }
    return quote;
}

ALWAYS_INLINE bool lex_name_between(struct lexer *lexer, const char *open, const char *close,
                                    struct slice *name)
{
    if (!slice_starts_with(rest_of(lexer), open))
        return false;
    struct slice inside = slice_between(lexer->at + strlen(open), lexer->end);
    inside.length = MIN(inside.length, MAX_NAME_LENGTH + strlen(close));
    const char *end = close[0] == '\'' ? find_closing_quote(inside) : slice_find(inside, close);
    if (!end)
        return false;
    *name = slice_between(inside.text, end);
    lexer->at = end + strlen(close);
    return true;
}

ALWAYS_INLINE bool lex_quoted_name(struct lexer *lexer, struct slice *name)
{
    lex_blanks(lexer);
    if (lex_name_between(lexer, "'", "'", name))
        return true;
    for (size_t i = 0; i < COUNT(other_quotes); i++)
        if (lex_name_between(lexer, other_quotes[i].open, other_quotes[i].close, name))
            return true;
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

/* Matches up to the pattern's next sigil, and returns that place; NULL on a mismatch. */
static const char *lex_literals(struct lexer *lexer, const char *pattern)
{
    static const bool ends_literals[256] = {
        ['\0'] = true, ['~'] = true, ['#'] = true, ['\''] = true, ['@'] = true, ['%'] = true};
    const char *at = lexer->at, *end = lexer->end, *first = pattern;
    while (!ends_literals[(uint8_t)*pattern]) {
        if (at < end && *at == *pattern) {
            at++;
            pattern++;
        } else if (*pattern == ' ') {
            pattern++;
        } else if (pattern > first && pattern[-1] == ' ' && at < end && is_blank(*at)) {
            at++;
        } else {
            return NULL;
        }
    }
    lexer->at = at;
    return *pattern == '\0' && pattern > first && is_inside_word(lexer) ? NULL : pattern;
}

/* Matches the token that the sigil at `*pattern` stands for, and steps past the sigil. */
static bool lex_sigil(struct lexer *lexer, const char **pattern, struct captures *captures)
{
    struct slice later, *name = captures->name.text ? &later : &captures->name;
    switch (*(*pattern)++) {
    case '#':
        return lex_number(lexer, &captures->numbers[*(*pattern)++ - '0']);
    case '\'':
        return lex_quoted_name(lexer, name);
    case '@':
        return lex_name(lexer, name);
    default:
        return lex_word(lexer);
    }
}

/* Matches from a sigil up to the pattern's end or its next `~`, and returns that place. */
static const char *lex_tokens(struct lexer *lexer, const char *pattern, struct captures *captures)
{
    while (pattern && *pattern != '\0' && *pattern != '~') {
        bool matched = lex_sigil(lexer, &pattern, captures);
        pattern = matched ? lex_literals(lexer, pattern) : NULL;
    }
    return pattern;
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
        const char *rest = lex_tokens(lexer, lex_literals(lexer, pattern), &attempt);
        if (rest) {
            *captures = attempt;
            return rest;
        }
    }
    return NULL;
}

const char *lex_last_name(const char *at, const char *end, struct slice expected, char sigil,
                          struct slice *name)
{
    struct lexer lexer = {at, end, expected};
    return (sigil == '@' ? lex_name(&lexer, name) : lex_quoted_name(&lexer, name)) ? lexer.at
                                                                                   : NULL;
}

const char *lex_rest_of_pattern(struct lexer lexer, const char *pattern, struct captures *captures)
{
    *captures = NO_CAPTURES;
    pattern = lex_tokens(&lexer, lex_literals(&lexer, pattern), captures);
    while (pattern && *pattern == '~')
        pattern = lex_tokens_ahead(&lexer, pattern + 1, captures);
    return pattern ? lexer.at : NULL;
}

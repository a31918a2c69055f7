/* Recognises the messages of the toolchain and of build tools. */
#ifndef PTXSTAT_INPUT_LOG_GRAMMAR_H
#define PTXSTAT_INPUT_LOG_GRAMMAR_H

#include "base/slice.h"
#include "input/log/keywords.h"
#include "input/log/lexer.h"
#include "input/log/message.h"

#include <stdbool.h>

void grammar_list_keywords(struct keywords *keywords);
/* The kind of the first form that has this keyword. */
enum message_kind grammar_first_kind(struct keyword_hit hit);
/* Recognises the message around a keyword. On entry `message->rest` is the unread part of the
 * line, and on a match it is what follows the pattern. */
bool grammar_match(struct keyword_hit hit, struct message *message);
/* The same for a whole line that starts in one of the commonest ways, with no search for a keyword.
 * If it fails, the message's `rest` may have moved. */
bool grammar_match_usual(struct message *message);
/* The target in a closing `(target: sm_90)`, or empty. */
struct slice grammar_target_suffix(struct lexer rest);

#endif

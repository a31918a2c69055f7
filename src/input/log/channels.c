#include "input/log/channels.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"
#include "input/batch.h"
#include "input/log/lexer.h"
#include "input/log/nvlink.h"
#include "input/log/overlap.h"
#include "input/log/ptxas.h"

#include <stdlib.h>
#include <string.h>

static void open_channel(struct channels *channels, struct slice mark)
{
    pool_add(channels->marks, mark.text, mark.length);
    APPEND(channels->all, (struct channel){0});
    channels->current = &LAST(channels->all);
    ptxas_start(&channels->current->ptxas, channels->overlap);
    nvlink_start(&channels->current->nvlink);
}

void channels_start(struct channels *channels, struct overlap *overlap)
{
    *channels = (struct channels){.marks = pool_create(), .overlap = overlap};
    open_channel(channels, slice_of(""));
}

/* A time is never a mark: the lines of two jobs can share one. */
static bool is_mark(struct slice word, struct lexer after)
{
    const char *first = word.text, *last = slice_end(word) - 1, *at = first + (*first == '#');
    while (at <= last && is_digit(*at))
        at++;
    if (*first == '#') /* BuildKit's `#7` */
        return at > last && word.length > 1;
    if (is_digit(*first)) /* MSBuild's `2>` and `2:5>`, and the `2:` of ctest and srun */
        return *last == '>' || (at == last && *last == ':' && after.at < after.end);
    if (*first == '[') /* `[app]`, `[rank0]:` and mpirun's `[1,0]<stderr>:` */
        return word.length > 2 && (is_letter(first[1]) || slice_ends_with(word, ">:"));
    return is_letter(*first) && lex_char(&after, '|'); /* Compose's `app-1 |` */
}

/* The last mark is the innermost tool's. */
static struct slice mark_in(struct slice prefix)
{
    struct slice mark = slice_of("");
    for (struct lexer rest = {.at = prefix.text, .end = slice_end(prefix)}; !lex_at_end(&rest);) {
        const char *start = rest.at, *blank = memchr(start, ' ', (size_t)(rest.end - start));
        rest.at = blank ? blank : rest.end;
        if (is_mark(slice_between(start, rest.at), rest))
            mark = slice_between(start, rest.at);
    }
    return mark;
}

void channels_select(struct channels *channels, struct slice prefix, bool may_open)
{
    if (!may_open && channels->all.count == 1)
        return;
    struct slice mark = mark_in(prefix);
    const struct atom *known = mark.length > 0 ? pool_find(channels->marks, mark) : NULL;
    if (known)
        channels->current = &channels->all.items[known->id];
    else if (mark.length > 0 && may_open)
        open_channel(channels, mark);
}

void channels_finish(struct channels *channels, struct batch *batch)
{
    FOR_EACH (struct channel, channel, channels->all) {
        ptxas_end_run(&channel->ptxas, batch);
        nvlink_finish(&channel->nvlink, batch);
    }
}

void channels_release(struct channels *channels)
{
    FOR_EACH (struct channel, channel, channels->all) {
        ptxas_release(&channel->ptxas);
        nvlink_release(&channel->nvlink);
    }
    free(channels->all.items);
    pool_destroy(channels->marks);
}

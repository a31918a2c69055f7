#include "base/rendering.h"

#include "base/buffer.h"
#include "base/relay.h"
#include "base/slice.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { PORTION_SIZE = 256 };

struct portion {
    size_t first, count;
    size_t begun, ended; /* items */
    struct buffer text;
    size_t ends[PORTION_SIZE]; /* of each item's text */
};

struct renderer {
    struct rendering rendering;
    size_t taken; /* items */
    atomic_bool has_ended;
};

bool next_item(struct portion *portion, size_t *index)
{
    if (portion->ended < portion->begun)
        portion->ends[portion->ended++] = portion->text.length;
    if (portion->begun == portion->count)
        return false;
    *index = portion->first + portion->begun++;
    return true;
}

static bool goes_on(void *context, struct turn turn)
{
    (void)turn;
    return !((const struct renderer *)context)->has_ended;
}

static void render_portion(void *context, struct turn turn)
{
    const struct renderer *renderer = context;
    struct portion *portion = turn.desk;
    portion->first = turn.first;
    portion->count = turn.end - turn.first;
    portion->begun = portion->ended = 0;
    buffer_truncate(&portion->text, 0);
    renderer->rendering.render(renderer->rendering.source, portion, &portion->text);
}

/* Returns how many items were taken. */
static size_t take_items(const struct rendering *rendering, const struct portion *portion)
{
    if (!rendering->take) {
        size_t length = portion->ended > 0 ? portion->ends[portion->ended - 1] : 0;
        return fwrite(portion->text.text, 1, length, rendering->target) == length ? portion->ended
                                                                                  : 0;
    }
    size_t taken = 0;
    for (size_t start = 0; taken < portion->ended; start = portion->ends[taken++]) {
        struct slice text = {portion->text.text + start, portion->ends[taken] - start};
        if (!rendering->take(rendering->target, portion->first + taken, text))
            break;
    }
    return taken;
}

static void take_portion(void *context, struct turn turn)
{
    struct renderer *renderer = context;
    const struct portion *portion = turn.desk;
    size_t taken = renderer->has_ended ? 0 : take_items(&renderer->rendering, portion);
    renderer->taken += taken;
    if (taken < portion->count)
        renderer->has_ended = true;
}

static void release_portion(void *context, void *desk)
{
    (void)context;
    free(((struct portion *)desk)->text.text);
}

size_t render_in_order(struct rendering rendering, size_t thread_count)
{
    struct renderer renderer = {.rendering = rendering};
    run_relay_on(thread_count,
                 (struct relay){rendering.count, PORTION_SIZE, &renderer, sizeof(struct portion),
                                .fetch = goes_on, .work = render_portion, .use = take_portion,
                                .clear_up = release_portion});
    return renderer.taken;
}

#include "baseline/name_numbers.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/relay.h"
#include "base/slice.h"
#include "baseline/likeness.h"
#include "model/program.h"

#include <stdint.h>
#include <stdlib.h>

enum { ENTRIES_PER_TURN = 256 };

/* Each search in a large pool waits for memory, so a turn first finds all its forms. */
struct form {
    size_t start, length; /* in the text */
    uint32_t hash;
    uint32_t number; /* NO_INDEX until it is known */
    bool is_repeat;  /* of the entry before */
};

struct forms {
    struct name_forms scratch;
    struct buffer text;
    struct form items[ENTRIES_PER_TURN];
};

struct numbering {
    uint32_t *numbers;
    struct name_numbers *names;
    const struct entry_choice *choice;
    enum likeness likeness;
};

static const struct entry *chosen(const struct numbering *numbering, size_t index)
{
    return &numbering->choice->entries[numbering->choice->items[index]];
}

static struct slice text_of(const struct forms *forms, const struct form *form)
{
    return (struct slice){forms->text.text + form->start, form->length};
}

static struct form form_of(const struct numbering *numbering, struct forms *forms,
                           const struct entry *entry)
{
    const struct pool *known = numbering->names->known;
    const struct atom *own = entry->name;
    struct slice text = comparable_name(&forms->scratch, entry, numbering->likeness);
    if (own->id < pool_count(known) && pool_at(known, own->id) == own && atom_equals(own, text))
        return (struct form){.number = own->id};
    struct form form = {forms->text.length, text.length, hash_bytes(text.text, text.length),
                        .number = NO_INDEX};
    buffer_append(&forms->text, text);
    pool_prefetch(known, form.hash);
    return form;
}

static void find_forms(void *context, struct turn turn)
{
    const struct numbering *numbering = context;
    struct forms *forms = turn.desk;
    buffer_truncate(&forms->text, 0);
    for (size_t i = turn.first; i < turn.end; i++) {
        bool is_repeat = i > turn.first && numbering->likeness != SAME_PLACE &&
                         chosen(numbering, i)->name == chosen(numbering, i - 1)->name;
        forms->items[i - turn.first] = is_repeat ? (struct form){.is_repeat = true}
                                                 : form_of(numbering, forms, chosen(numbering, i));
    }
    for (struct form *form = forms->items; form < forms->items + turn.end - turn.first; form++) {
        const struct atom *known = form->number == NO_INDEX
                                       ? pool_find(numbering->names->known, text_of(forms, form))
                                       : NULL;
        if (known)
            form->number = known->id;
    }
}

static void give_numbers(void *context, struct turn turn)
{
    const struct numbering *numbering = context;
    struct forms *forms = turn.desk;
    struct pool *others = numbering->names->others;
    struct form *end = forms->items + turn.end - turn.first;
    for (const struct form *form = forms->items; form < end; form++)
        if (form->number == NO_INDEX)
            pool_prefetch(others, form->hash);
    const uint32_t *index = numbering->choice->items + turn.first;
    for (struct form *form = forms->items; form < end; form++, index++) {
        if (form->is_repeat)
            form->number = form[-1].number;
        else if (form->number == NO_INDEX)
            form->number = (uint32_t)pool_count(numbering->names->known) +
                           pool_atom(others, text_of(forms, form).text, form->length)->id;
        numbering->numbers[*index] = form->number;
    }
}

static void release_forms(void *context, void *desk)
{
    (void)context;
    struct forms *forms = desk;
    free(forms->scratch.normal.text);
    free(forms->scratch.loose.text);
    free(forms->text.text);
}

void number_names(uint32_t *numbers, struct name_numbers *names, const struct entry_choice *choice,
                  enum likeness likeness)
{
    run_relay_on(names->thread_count,
                 (struct relay){choice->count, ENTRIES_PER_TURN,
                                &(struct numbering){numbers, names, choice, likeness},
                                sizeof(struct forms), .work = find_forms, .use = give_numbers,
                                .clear_up = release_forms});
}

#include "report/html/lists.h"

#include "base/buffer.h"
#include "base/figure.h"
#include "base/json_output.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/slice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const list_ids[LIST_COUNT] = {
    [LIST_RUN] = "run",
    [LIST_KERNELS] = "kernels",
    [LIST_NAMES] = "names",
    [LIST_ORIGINS] = "origins",
    [LIST_FIGURES] = "figures",
    [LIST_SMEM] = "smem",
    [LIST_LABELS] = "labels",
    [LIST_OCCUPANCIES] = "occupancies",
    [LIST_BLOCK_CURVES] = "block-curves",
    [LIST_SMEM_CURVES] = "smem-curves",
    [LIST_GPU_CLASSES] = "gpu-classes",
    [LIST_FITS] = "fits",
    [LIST_CAUSES] = "causes",
    [LIST_RULES] = "rules",
    [LIST_TEXTS] = "texts",
    [LIST_CHANGES] = "changes",
    [LIST_MEASURES] = "measures",
};

struct item_list *lists_create(void)
{
    struct item_list *lists = allocate(LIST_COUNT, sizeof *lists);
    for (size_t i = 0; i < LIST_COUNT; i++)
        lists[i].keys = pool_create();
    return lists;
}

void lists_destroy(struct item_list *lists)
{
    for (size_t i = 0; i < LIST_COUNT; i++) {
        free(lists[i].json.text);
        pool_destroy(lists[i].keys);
    }
    free(lists);
}

/* Only `</` and `<!` mean anything inside a script element. Templates are full of other `<`. */
static void write_inside_script(FILE *out, const char *json)
{
    const char *slash = strstr(json, "</"), *bang = strstr(json, "<!");
    while (slash || bang) {
        const char **next = !bang || (slash && slash < bang) ? &slash : &bang;
        fwrite(json, 1, (size_t)(*next - json), out);
        fputs("\\u003c", out);
        json = *next + 1;
        *next = strstr(json, next == &slash ? "</" : "<!");
    }
    fputs(json, out);
}

void lists_write(FILE *out, const struct item_list *lists)
{
    for (size_t i = 0; i < LIST_COUNT; i++) {
        fprintf(out, "<script type=\"application/json\" id=\"data-%s\">[", list_ids[i]);
        if (lists[i].json.length > 0)
            write_inside_script(out, lists[i].json.text);
        fputs("]</script>\n", out);
    }
}

struct json_output list_add(struct item_list *list)
{
    if (list->json.length > 0)
        buffer_add(&list->json, ",\n");
    return (struct json_output){.text = &list->json};
}

struct item_place list_place(struct item_list *list, const void *key, size_t size)
{
    size_t count = pool_count(list->keys);
    uint32_t index = pool_atom(list->keys, key, size)->id;
    return (struct item_place){index, index == count};
}

int64_t share_text(struct item_list *lists, const char *text)
{
    if (!text)
        return UNKNOWN;
    struct item_place place = list_place(&lists[LIST_TEXTS], text, strlen(text));
    if (place.is_new)
        append_json_string(list_add(&lists[LIST_TEXTS]).text, slice_of(text));
    return place.index;
}

void put_topic(struct json_output *json, struct item_list *lists, const char *heading,
               const char *text)
{
    out_open(json, NULL, '[');
    out_integer(json, NULL, share_text(lists, heading));
    out_integer(json, NULL, share_text(lists, text));
    out_close(json, ']');
}

#include "manual/search.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/unicode.h"

enum {
    EXCERPT_BEFORE = 60,
    EXCERPT_SIZE = 220,
    HEADING_SCORE = 20,
    TITLE_SCORE = 8,
    MENTION_SCORE = 2,
    MENTION_LIMIT = 4,
    API_DISCOUNT = 4,
};

// People paste questions and messages, with their quotes and stops.
static TextList words_of(Arena *arena, const char *query) {
    static const char *const MARKS[] = {"\"", "'", "`", "?", "!", ".", ",", ":", "*", "“", "”", "‘", "’"};
    char *bare = text_copy(arena, query);
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        for (char *mark; (mark = strstr(bare, MARKS[i]));)
            memset(mark, ' ', strlen(MARKS[i]));
    return text_words(arena, bare);
}

// The first place from `from` on where a word of `text` starts with `word`.
static const char *find_word(const char *text, const char *from, const char *word) {
    const char *found = strcasestr(from, word);
    while (found && found > text && isalnum((unsigned char)found[-1]) && isalnum((unsigned char)*found))
        found = strcasestr(found + 1, word);
    return found;
}

static int score_word(const ManualPage *page, const Section *section, const char *word) {
    int score = find_word(section->title, section->title, word) ? HEADING_SCORE : 0;
    score += find_word(page->title, page->title, word) ? TITLE_SCORE : 0;
    const char *at = section->text;
    for (int i = 0; i < MENTION_LIMIT && (at = find_word(section->text, at, word)); i++, at++)
        score += MENTION_SCORE;
    return score;
}

// 0 where a word is missing.
static int score_section(Arena *arena, const ManualPage *page, const Section *section, TextList words) {
    int total = 0;
    FOR_EACH_TEXT (word, words) {
        int score = score_word(page, section, word);
        if (score == 0)
            return 0;
        total += score;
    }
    if (words.count > 1 && strcasestr(section->text, text_join(arena, words, " ")))
        total += HEADING_SCORE;
    return page->api_tag ? total : total * API_DISCOUNT;
}

static const char *first_match(const char *text, const char *from, TextList words, size_t *length) {
    const char *first = NULL;
    FOR_EACH_TEXT (word, words) {
        const char *found = find_word(text, from, word);
        if (found && (!first || found < first)) {
            first = found;
            *length = strlen(word);
        }
    }
    return first;
}

// Cuts fall on spaces, so never inside a character.
static void add_excerpt(Arena *arena, ManualHit *hit, const char *text, TextList words) {
    size_t length = 0;
    const char *match = first_match(text, text, words, &length);
    const char *start = match && match - text > EXCERPT_BEFORE ? match - EXCERPT_BEFORE : text;
    while (start > text && start[-1] != ' ')
        start--;
    const char *end = strchrnul(start + strnlen(start, EXCERPT_SIZE), ' ');
    const char *excerpt =
        text_format(arena, "%s%.*s%s", start > text ? "… " : "", (int)(end - start), start, *end ? " …" : "");
    const char *rest = excerpt;
    for (; (match = first_match(excerpt, rest, words, &length)); rest = match + length) {
        *LIST_PUSH(arena, &hit->excerpt) = (ExcerptPart){text_slice(arena, rest, match - rest), false};
        *LIST_PUSH(arena, &hit->excerpt) = (ExcerptPart){text_slice(arena, match, length), true};
    }
    *LIST_PUSH(arena, &hit->excerpt) = (ExcerptPart){rest, false};
}

static int compare_hits(const void *left, const void *right) {
    const ManualHit *a = left, *b = right;
    return a->score != b->score ? b->score - a->score : (a->place > b->place) - (a->place < b->place);
}

static void search_page(Arena *arena, const ManualPage *page, const Markdown *markdown, TextList words,
                        ManualHitList *hits) {
    FOR_EACH (section, markdown->sections) {
        // The reference's index repeats its calls, and its pages repeat the objects that they share.
        bool repeats = (text_equal(page->name, API_REFERENCE_NAME) && section->level > 1);
        for (size_t h = 0; page->api_tag && section->level > 2 && h < hits->count; h++)
            repeats = repeats || text_equal(hits->items[h].heading, section->title);
        ManualHit hit = {.page = page, .url = page->url, .place = hits->count};
        if (repeats || !(hit.score = score_section(arena, page, section, words)))
            continue;
        if (section->level > 1) {
            hit.heading = section->title;
            hit.url = text_format(arena, "%s#%s", page->url, section->anchor);
        }
        add_excerpt(arena, &hit, section->text, words);
        *LIST_PUSH(arena, hits) = hit;
    }
}

bool manual_search(Context *ctx, Manual *manual, const char *query, ManualHitList *hits) {
    *hits = (ManualHitList){0};
    if (unicode_length(query) > MANUAL_QUERY_LIMIT)
        return fail_field(ctx, "q", "A search has at most %d characters", MANUAL_QUERY_LIMIT);
    if (!manual_add_api_pages(ctx, manual))
        return false;
    TextList words = words_of(ctx->arena, query);
    for (size_t i = 0; i < manual->pages.count; i++) {
        Markdown markdown;
        if (!manual_read(ctx, manual, &manual->pages.items[i], &markdown))
            return false;
        search_page(ctx->arena, &manual->pages.items[i], &markdown, words, hits);
    }
    if (hits->items)
        qsort(hits->items, hits->count, sizeof(*hits->items), compare_hits);
    return true;
}

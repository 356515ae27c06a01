#include "manual/markdown.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>
#include <ctype.h>
#include <string.h>

#include "base/buffer.h"

// cmark-gfm's names for nodes, and ours.
static const struct {
    const char *node;
    const char *kind;
} KINDS[] = {
    {"paragraph", "paragraph"},
    {"heading", "heading"},
    {"block_quote", "quote"},
    {"list", "bullets"},
    {"item", "item"},
    {"table", "table"},
    {"table_header", "header_row"},
    {"table_row", "row"},
    {"table_cell", "cell"},
    {"strong", "strong"},
    {"emph", "emphasis"},
    {"link", "link"},
    {"text", "text"},
    {"softbreak", "text"},
    {"html_inline", "text"},
    {"code", "code"},
    {"code_block", "code_block"},
    {"html_block", "code_block"},
    {"linebreak", "line_break"},
    {"thematic_break", "rule"},
};

const char *markdown_anchor(Arena *arena, const char *title) {
    Buffer anchor = {.arena = arena};
    for (const unsigned char *at = (const unsigned char *)title; *at; at++) {
        if (*at == ' ')
            buffer_add_char(&anchor, '-');
        else if (isalnum(*at) || *at == '-' || *at == '_')
            buffer_add_char(&anchor, (char)tolower(*at));
    }
    return buffer_text(&anchor);
}

static bool is_in_tight_list(cmark_node *node) {
    return cmark_node_get_list_tight(cmark_node_parent(cmark_node_parent(node)));
}

// NULL for a node that leaves only its children.
static const char *kind_of(cmark_node *node) {
    const char *name = cmark_node_get_type_string(node);
    if (text_equal(name, "paragraph") && is_in_tight_list(node))
        return NULL;
    if (cmark_node_get_list_type(node) == CMARK_ORDERED_LIST)
        return "numbers";
    if (text_equal(name, "table_cell") && cmark_node_first_child(node) &&
        cmark_gfm_extensions_get_table_row_is_header(cmark_node_parent(node)))
        return "header_cell";
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (text_equal(name, KINDS[i].node))
            return KINDS[i].kind;
    return NULL;
}

static void add_piece(Arena *arena, Markdown *markdown, cmark_node *node, bool closes) {
    const char *kind = kind_of(node);
    if (!kind)
        return;
    bool is_space = cmark_node_get_type(node) == CMARK_NODE_SOFTBREAK;
    *LIST_PUSH(arena, &markdown->pieces) = (Piece){
        .kind = kind,
        .closes = closes,
        .text = is_space ? " " : text_copy(arena, cmark_node_get_literal(node)),
        .target = text_copy(arena, cmark_node_get_url(node)),
        .number = text_equal(kind, "numbers") ? cmark_node_get_list_start(node) : cmark_node_get_heading_level(node),
    };
}

// The words from `*at` up to the next edge of a heading, where it leaves `*at`.
static const char *plain_text(Arena *arena, const Markdown *markdown, size_t *at) {
    static const char *const WITHIN_A_LINE[] = {"text", "code", "strong", "emphasis", "link"};
    Buffer text = {.arena = arena};
    for (; *at < markdown->pieces.count && !text_equal(markdown->pieces.items[*at].kind, "heading"); ++*at) {
        const Piece *piece = &markdown->pieces.items[*at];
        buffer_add(&text, text_or(piece->text, ""));
        if (text_index(piece->kind, WITHIN_A_LINE, COUNT_OF(WITHIN_A_LINE)) < 0)
            buffer_add_char(&text, ' ');
    }
    return text_join(arena, text_words(arena, buffer_text(&text)), " ");
}

static void add_sections(Arena *arena, Markdown *markdown) {
    TextList taken = {0};
    size_t at = 0;
    plain_text(arena, markdown, &at);
    while (at < markdown->pieces.count) {
        Piece *opening = &markdown->pieces.items[at++];
        const char *title = plain_text(arena, markdown, &at);
        const char *anchor = markdown_anchor(arena, title);
        opening->target = anchor;
        for (int repeat = 1; text_list_has(taken, opening->target); repeat++)
            opening->target = text_format(arena, "%s-%d", anchor, repeat);
        text_list_add(arena, &taken, opening->target);
        at++;
        const char *text = plain_text(arena, markdown, &at);
        *LIST_PUSH(arena, &markdown->sections) = (Section){opening->number, title, opening->target, text};
    }
}

Markdown markdown_read(Arena *arena, const char *source) {
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_VALIDATE_UTF8);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser, source, strlen(source));
    cmark_node *document = cmark_parser_finish(parser);

    Markdown markdown = {0};
    cmark_iter *walk = cmark_iter_new(document);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;)
        add_piece(arena, &markdown, cmark_iter_get_node(walk), event == CMARK_EVENT_EXIT);
    cmark_iter_free(walk);
    cmark_node_free(document);
    cmark_parser_free(parser);
    add_sections(arena, &markdown);
    return markdown;
}

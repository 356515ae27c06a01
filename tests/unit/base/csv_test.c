#include "base/csv.h"

#include <string.h>

#include "support/scratch.h"

static const CsvColumn COLUMNS[] = {{"login|user name", true}, {"note", false}};

// "LINE:login/note" for each row, or the fault.
static const char *read_table(Context *ctx, Bytes file) {
    CsvTable table;
    if (!csv_read(ctx, "file", file, COLUMNS, COUNT_OF(COLUMNS), 3, &table))
        return error_take(ctx).fields.items[0].message;
    Buffer out = {.arena = ctx->arena};
    for (size_t i = 0; i < table.rows.count; i++)
        buffer_format(&out, "%d:%s/%s ", table.rows.items[i].line, table.rows.items[i].cells[0],
                      table.rows.items[i].cells[1]);
    return text_trim(ctx->arena, buffer_text(&out));
}

static void reads_what_spreadsheets_save(void **state) {
    static const char *const CASES[][2] = {
        {"login,note\na,x\nb,y\n", "2:a/x 3:b/y"},
        {"\xEF\xBB\xBFNote;User_Name\r\nx,y;a\r\n", "2:a/x,y"},
        {"sep=:\nlogin:note\na:x", "3:a/x"},
        {"Members of the lab\n\nLOGIN\tother\tnote\t\n\t\t\n a \t1\tx\t\n", "5:a/x"},
        {"login,note\n\"a\", \"say \"\"x\"\",\ntwice\"\nb\n", "2:a/say \"x\",\ntwice 4:b/"},
        {"# a comment, too\nlogin\ra\rlogin\rb", "3:a/ 5:b/"},
        {"```csv\nlogin\na\n```\n", "3:a/"},
        {"login,note\na,café\n", "2:a/café"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_string_equal(read_table(*state, bytes_of(CASES[i][0])), CASES[i][1]);
    assert_string_equal(read_table(*state, (Bytes){"\xFF\xFEl\0o\0g\0i\0n\0\n\0z\0", 16}), "2:z/");
}

static void names_the_fault_and_its_line(void **state) {
    static const char *const CASES[][2] = {
        {"", "The file is empty"},
        {"note\nx\n", "needs a row of headings with login"},
        {"login\n\n", "no rows"},
        {"login,note\na,x\nb,\"y\nc,z\n", "Line 3: a quote is opened"},
        {"login,note\na,x,y\n", "Line 2 has 3 cells"},
        {"login,User Name\na,b\n", "Line 1: the headings \"login\" and \"User Name\""},
        {"login\na\nb\nc\nd\n", "Line 5: a file may have at most 3 rows"},
        {"PK\3\4", "choose Save As"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_non_null(strstr(read_table(*state, bytes_of(CASES[i][0])), CASES[i][1]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_what_spreadsheets_save),
        SCRATCH_TEST(names_the_fault_and_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

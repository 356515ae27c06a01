#!/usr/bin/env bats
# The project's own lints find what they are for.

bats_require_minimum_version 1.5.0
load ../support/all

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    ln -s "$BATS_TEST_DIRNAME/.." tests
    unset FILES
}

# lint CHECK PATH CONTENT: runs the check over a tree that holds this one file.
lint() {
    mkdir -p "$(dirname "$2")"
    printf '%s\n' "$3" >"$2"
    FILES=$2 tests/lint/support/run-check "tests/lint/$1.check"
}

@test "the template lint names the line of each way to raw output or inline code" {
    local faults=(
        '<?cs uvar:a ?>' '<?cs alt:a ?>' '<?cs name:a ?>' '<?cs lvar:a ?>' '<?cs evar:a ?>' '<?cs linclude:a ?>'
        '<?cs escape:"none" ?>' '<?cs var:a + url_escape(b) ?>' '<?cs include:"a.cs" ?>' '<?CS  uvar:a ?>'
        '<a href=<?cs var:a ?>>' "<a href='<?cs var:a ?>'>" '<a <?cs var:a ?>>' '<<?cs var:a ?>>' '<a onclick="f()">'
        '<p style="color: red">' '<style>' '<script>'
    )
    run -1 lint templates templates/console/a.cs "$(printf '%s\n' "${faults[@]}")"
    assert_equal "$(grep '^templates' <<<"$output" | cut -d : -f 2 | sort -nu)" "$(seq ${#faults[@]})"
}

@test "the template lint accepts quoted variables, conditions in tags and scripts from files" {
    lint templates templates/console/a.cs '<?cs include!"console/kit/macros/head.cs" ?><?cs # a > b ?>
        <input value="<?cs var:a ?> on=1 style=2"<?cs if:b == "x" ?> checked<?cs /if ?>>
        <script type="module" src="/static/a.js"></script>'
}

@test "includes that point the wrong way and SQL outside the model are refused" {
    lint layers webapp/web/a.c '#include "model/clusters/cluster.h"'
    run -1 lint layers webapp/web/a.c '#include "runner/engine/runner.h"'
    assert_contains "$output" 'webapp/web/a.c:1: web may include only'
    run -1 lint layers webapp/web/a.c 'db_run(ctx, "select 1", NO_PARAMS);'
    assert_contains "$output" 'SQL belongs in model'
}

@test "a circle of includes is refused, and so is a runner that knows one provider" {
    lint layers webapp/model/a.c '#include "model/b.h"'
    lint layers webapp/model/b.h '#include "model/c.h"'
    run -1 lint layers webapp/model/c.c '#include "model/a.h"'
    assert_contains "$output" 'a circle of includes: model/a > model/b > model/c > model/a'
    run -1 lint layers webapp/runner/a.c '#include "providers/pool/pool.h"'
    assert_contains "$output" 'only by their interface'
}

@test "a banned function is refused, and a longer name that ends like it is not" {
    lint banned-functions webapp/base/a.c 'secret_random(arena, 8); // not random'
    run -1 lint banned-functions webapp/base/a.c 'strcpy(to, from);'
    assert_contains "$output" 'webapp/base/a.c:1: '
}

@test "the manual's lint finds broken links and anchors, raw HTML and unlisted pages" {
    lint manual docs/README.md '# Manual'
    run -1 lint manual docs/a.md $'# A `b`\n\n[1](#a-b) [2](README.md#manual) `[3](code.md)`\n\n[4](gone.md)\n\n[5](#c)\n\nd <br>'
    assert_equal "$(grep '^docs' <<<"$output" | cut -d : -f 2 | xargs)" '1 5 7 9'
    run -1 lint manual templates/console/a.cs '<a href="/docs/a#gone">'
    assert_contains "$output" 'templates/console/a.cs:1: docs/a.md has no heading for #gone'
}

@test "the settings lint names a setting that a file lacks or has beyond the program's, and a wrong default" {
    mkdir -p webapp/base docs/operator
    printf '%s\n' '    {FIELD(colour), .preset = "red"},' '    {FIELD(size)},' >webapp/base/settings.c
    printf '%s\n' '## Settings' '| `colour`, `size` | | |' >docs/operator/settings.md
    lint settings conf/install/drover.conf $'#colour = red\nsize = 1'
    run -1 lint settings conf/install/drover.conf $'#colour = blue\n#shape ='
    assert_contains "$output" 'lacks the setting size'
    assert_contains "$output" 'names shape, which'
    assert_contains "$output" 'the default of colour is red'
}

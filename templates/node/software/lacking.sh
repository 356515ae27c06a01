# shellcheck shell=bash

# Prints those in the file `further` that are neither installed nor provided by a package that is.
print_lacking() {
    dpkg-query --show --showformat '${db:Status-Status} ${Package}, ${Provides}\n' | sed -n 's/^installed //p' | tr , '\n' |
        awk 'FILENAME == "-" { has[$1]; next } !($1 in has)' - further | xargs
}

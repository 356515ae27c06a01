# shellcheck shell=bash
# A server that makes InnoDB's files writes their headers only at its first checkpoint, which on a quiet cluster may be
# weeks away. After a crash before then, InnoDB refuses them: "Header page consists of zero bytes".

INNODB_PAGE_BYTES=16384

# The tables' own files are not among them: InnoDB recovers those by itself.
innodb_files_without_header() {
    local file
    for file in "$STATE"/mariadb/{ibdata[1],undo[0-9]*}; do
        ! cmp --silent --bytes="$INNODB_PAGE_BYTES" "$file" /dev/zero || echo "${file##*/}"
    done
}

# shellcheck shell=bash
# A server that makes InnoDB's files writes their header only at its first checkpoint, which on a quiet cluster may be
# weeks away. After a crash before then, InnoDB refuses them: "Header page consists of zero bytes".

INNODB_PAGE_BYTES=16384

innodb_lacks_header() {
    cmp --silent --bytes="$INNODB_PAGE_BYTES" "$STATE/mariadb/ibdata1" /dev/zero
}

#!/usr/bin/env python3
"""opened-by.py KEY_FILE < DUMP: counts, for each column, what the file's first key opens anywhere in its values."""
import base64
import collections
import ctypes
import re
import sys

NONCE_BYTES = 24
sodium = ctypes.CDLL("libsodium.so.23")
with open(sys.argv[1], "rb") as file:
    key = file.read(32)


def opens(word):
    box = base64.b64decode(word + "==")
    sealed = box[NONCE_BYTES:]
    plain = ctypes.create_string_buffer(len(box))
    return sodium.crypto_secretbox_open_easy(plain, sealed, ctypes.c_ulonglong(len(sealed)), box, key) == 0


found = collections.Counter()
table, columns = "", []
for line in sys.stdin:
    if heading := re.match(r"COPY public\.(\S+) \((.*)\) FROM stdin;", line):
        table, columns = heading[1], heading[2].split(", ")
    for column, value in zip(columns, line.split("\t")):
        words = re.findall(r"[A-Za-z0-9+/]{54,}", re.sub(r"\\.", " ", value))
        found[f"{table}.{column}"] += sum(len(word) % 4 != 1 and opens(word) for word in words)
for name, count in sorted((+found).items()):
    print(name, count)

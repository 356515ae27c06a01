"""trim-index.py PATTERN INDEX...: leaves in Debian's package indexes only the entries that the packages whose names
match could bring in, by any alternative or virtual name. apt then reads them in a moment."""
import re
import sys


def names_in(entry, fields):
    values = re.findall(rf'^(?:{fields}): (.*)', entry, re.MULTILINE)
    return re.findall(r'(?:^|[,|] )([^ ,:]+)', ', '.join(values))


indexes = {}
for path in sys.argv[2:]:
    with open(path, encoding='utf-8') as file:
        indexes[path] = file.read().split('\n\n')
offers = {}
for entries in indexes.values():
    for entry in entries:
        for name in names_in(entry, 'Package|Provides'):
            offers.setdefault(name, []).append(entry)
kept = set()
wanted = [name for name in offers if re.fullmatch(sys.argv[1], name)]
while wanted:
    for entry in offers.pop(wanted.pop(), []):
        kept.add(entry)
        wanted += names_in(entry, 'Pre-Depends|Depends')
for path, entries in indexes.items():
    with open(path, 'w', encoding='utf-8') as file:
        file.writelines(entry + '\n\n' for entry in entries if entry in kept)

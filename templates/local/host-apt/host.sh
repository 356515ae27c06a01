# shellcheck shell=bash
# What node images and further packages take over from the host's apt: its Debian mirrors, and its ways of fetching.

# host_sources RELEASE: each of the host's suites, such as bookworm-security, stands for the same one of that release.
host_sources() {
    # shellcheck disable=SC2016 # apt's fields
    apt-get indextargets --format '$(REPO_URI) $(CODENAME)' 'Identifier: Packages' 'Origin: Debian' 'Component: main' |
        awk -v release="$1" '$1 !~ /^cdrom:/ && $2 ~ /^[a-z]+(-updates|-security)?$/ && $2 != "experimental" {
            sub(/^[a-z]+/, release, $2)
            if (!($2 in source)) source[$2] = "deb " $1 " " $2 " main"
        } END { if (release in source) for (suite in source) print source[suite] }' | sort
}

host_settings() {
    local fetching='Acquire::(Check-Valid-Until|Check-Date|Max-FutureTime|M(in|ax)-ValidTime|ForceIPv[46]|Retries|(https?|ftp)::)'
    apt-config dump --no-empty --format '%f "%v";%n' | grep -iE "^$fetching" || true
}

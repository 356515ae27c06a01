# make            build build/drover
# make run        start the console in the foreground (DROVER_HOME, DROVER_PORT)
# make stop       end the console and its local nodes
# make backup     write the home's database and secrets to FILE
# make restore    put them back from FILE; OVERWRITE=yes replaces a database that has been used
# make deb        build the Debian package, build/drover_*.deb
# make install    install without a package (PREFIX, DESTDIR)
# make test       run the linters and the tests; SUITE=web or SUITE=tests/web/kit/api.bats runs a part
# make test-long  run the long files that tests/long.txt names, which `make test` leaves out
# make test-all   run both
# make test-slow  run the optional suite: PyTorch training, and first starts on clean machines
# make test-faults  run the whole fault suite, of which `make test` runs a sample (SEED)
# make test-sequences  run random sequences of operations on local clusters (SEED, SEEDS, STEPS, IMAGE)
# make test-vms   run a cluster on virtual machines, with their own kernels, NFS and RDMA (as root)
# make lint       run the linters; FILES="a.c b.sh" limits them
# make format     format the C files; FILES works here too
# make docs       write the OpenAPI file and the manual's table of actions from the tables in the code
# make bench       run the benchmarks
# make fuzz       run each fuzz target for FUZZ_SECONDS (60); SUITE=tests/fuzz/csv_fuzz.c runs one
# make clean      remove what was built
#
# Each target installs the Debian packages that it lacks. docs/dev/development.md has the rest.

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += --jobs=$(shell nproc)
endif

LIBRARIES := libpq jansson libsodium libcurl fcgi yaml-0.1 cjose glib-2.0
# The shell asks pkg-config, because on a fresh machine it is installed after this file is read.
CPPFLAGS += -D_GNU_SOURCE -Iwebapp -isystem /usr/include/ClearSilver $$(pkg-config --cflags $(LIBRARIES))
LDLIBS += -lneo_cs -lneo_utl $$(pkg-config --libs $(LIBRARIES))
# Statically, since its shared name differs in each Debian release, which would tie the package to one.
LDLIBS += -l:libcmark-gfm-extensions.a -l:libcmark-gfm.a
CFLAGS ?= -O2 -g -D_FORTIFY_SOURCE=2 -fstack-protector-strong
LDFLAGS ?= -Wl,-z,relro,-z,now
LANGUAGE_FLAGS := -std=c17 -Wall -Wextra -Werror -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla
SANITIZER_FLAGS := -Og -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
# A fifth of the analyzer's usual search, which takes minutes more over the whole tree.
TIDY_FLAGS := -std=c17 -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=45000
SAY = $(if $(V),,@echo '$(1)' &&)

SOURCES := $(sort $(shell find webapp -name '*.c'))
TEST_SOURCES := $(sort $(shell find tests/unit -name '*.c'))
OBJECTS := $(SOURCES:%.c=build/obj/%.o)
SANITIZED_OBJECTS := $(SOURCES:%.c=build/sanitized/%.o)
TEST_OBJECTS := $(TEST_SOURCES:%.c=build/sanitized/%.o)

.PHONY: all run stop backup restore test lint format docs bench clean
.DELETE_ON_ERROR:
.SECONDARY: $(TEST_OBJECTS)

all: build/drover

run: build/drover | packages-run
	@exec conf/dev/run

stop: build/drover
	@exec conf/dev/stop

backup restore: build/drover | packages-run
	@exec conf/dev/with-database $@ "$$FILE" $(if $(filter yes,$(OVERWRITE)),--overwrite)

test: | packages-test
	@exec tests/run $(SUITE)

test-faults: | packages-test
	@exec tests/faults/run $(SUITE)

test-%: | packages-test
	@exec tests/run $*

lint: | packages-test
	@FILES='$(FILES)' exec tests/run lint

format: | packages-test
	@clang-format -i $(or $(FILES),$(shell find webapp tests -name '*.[ch]'))

docs: build/drover
	@conf/dev/write-docs docs

bench: build/drover | packages-test
	@exec tests/bench/run $(BENCH)

clean:
	rm -rf build node_modules

# One install for all the goals, so that the user is asked once.
.PHONY: packages packages-run packages-test
packages-run packages-test: packages
packages:
	@conf/dev/install-packages build $(if $(filter run backup restore,$(MAKECMDGOALS)),run) \
		$(if $(filter test test-% lint format fuzz bench,$(MAKECMDGOALS)),run test) $(filter bench,$(MAKECMDGOALS)) \
		$(if $(filter test-vms,$(MAKECMDGOALS))$(findstring vms,$(SUITE)),vms)

node_modules/.package-lock.json: package-lock.json | packages
	npm ci --ignore-scripts --no-audit --no-fund

build/drover: $(OBJECTS)
	$(call SAY,link $@) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

build/obj/%.o: %.c | packages
	@mkdir -p $(@D)
	$(call SAY,compile $<) $(CC) $(CPPFLAGS) $(LANGUAGE_FLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# What tests run: the same program, and each unit test, under AddressSanitizer and UndefinedBehaviorSanitizer.
build/sanitized/drover: $(SANITIZED_OBJECTS)
	$(call SAY,link $@) $(CC) $(SANITIZER_FLAGS) -o $@ $^ $(LDLIBS)

build/sanitized/libdrover.a: $(filter-out %/webapp/main.o %_test.o,$(SANITIZED_OBJECTS) $(TEST_OBJECTS))
	@rm -f $@ && $(AR) rcs --thin $@ $^

build/sanitized/tests/%_test: build/sanitized/tests/%_test.o build/sanitized/libdrover.a
	$(call SAY,link $@) $(CC) $(SANITIZER_FLAGS) -o $@ $^ $(LDLIBS) -lcmocka

build/sanitized/%.o: %.c | packages
	@mkdir -p $(@D)
	$(call SAY,compile $< (sanitized)) $(CC) $(CPPFLAGS) -Itests/unit $(LANGUAGE_FLAGS) $(SANITIZER_FLAGS) \
		-MMD -MP -c -o $@ $<

# The object is newer than the stamp whenever the file or one of its headers has changed.
build/tidy/%.passed: build/sanitized/%.o .clang-tidy
	@mkdir -p $(@D)
	@clang-tidy --quiet $*.c -- $(CPPFLAGS) -Itests/unit $(TIDY_FLAGS) \
		$(if $(filter-out webapp/base/context tests/%,$*),-include tests/lint/support/analyzer.h) && touch $@

include tests/fuzz/fuzz.mk

include conf/install/install.mk

-include $(patsubst %.o,%.d,$(OBJECTS) $(SANITIZED_OBJECTS) $(TEST_OBJECTS))

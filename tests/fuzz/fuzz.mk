# The fuzz targets, built with clang. Only the parsers and what they call are compiled.
FUZZED := $(wildcard webapp/slurm/*.c webapp/gpu/*.c) webapp/oidc/id_token.c tests/fuzz/support/fuzz.c \
	$(patsubst %,webapp/base/%.c,arena buffer cidr clock context csv diff json list mail_address secret terminal terminal_style \
		text unicode) \
	$(patsubst %,webapp/http/%.c,form form_body url) \
	$(patsubst %,webapp/model/%.c,access/public_key alerts/webhook_policy billing/money billing/term catalog/deb \
		catalog/package_names catalog/signing_key kit/pattern clusters/copy_manifest clusters/user_script containers/registry_text kit/name machines/machine_address network/security_rule \
		operations/step_log volumes/mount_path) \
	$(wildcard webapp/providers/pool/preflight_*.c) webapp/providers/local/packet.c \
	webapp/runner/collector/node_answer.c
FUZZ_OBJECTS := $(patsubst %.c,build/fuzz/%.o,$(FUZZED) $(wildcard tests/fuzz/*_fuzz.c))
# clang 14 does not define __SANITIZE_ADDRESS__, by which the arena lets an overrun be seen.
FUZZ_FLAGS := -O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all -ffunction-sections \
	-D__SANITIZE_ADDRESS__

.PHONY: fuzz
.SECONDARY: $(FUZZ_OBJECTS)

fuzz: | packages-test
	@FUZZ_SECONDS=$(or $(FUZZ_SECONDS),60) VERBOSE=yes exec tests/run $(or $(SUITE),fuzz)

build/fuzz/%.o: %.c | packages
	@mkdir -p $(@D)
	$(call SAY,compile $< (fuzzed)) clang $(CPPFLAGS) -std=c17 $(FUZZ_FLAGS) -fsanitize=fuzzer-no-link -MMD -MP -c -o $@ $<

build/fuzz/libparsers.a: $(FUZZED:%.c=build/fuzz/%.o)
	@rm -f $@ && $(AR) rcs --thin $@ $^

# Unused functions go, and with them their need for the database.
build/fuzz/tests/fuzz/%_fuzz: build/fuzz/tests/fuzz/%_fuzz.o build/fuzz/libparsers.a
	$(call SAY,link $@) clang $(FUZZ_FLAGS) -fsanitize=fuzzer -Wl,--gc-sections,-z,start-stop-gc,--as-needed -o $@ $^ $(LDLIBS)

-include $(FUZZ_OBJECTS:.o=.d)

BUILD ?= build
LIBRARIES := libpq jansson libsodium libcurl fcgi
CPPFLAGS += -D_GNU_SOURCE -Iwebapp -isystem /usr/include/ClearSilver $(shell pkg-config --cflags $(LIBRARIES))
CFLAGS ?= -O2 -g
CFLAGS += -std=c17 -Wall -Wextra -Werror -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla
LDLIBS += -lneo_cs -lneo_utl $(shell pkg-config --libs $(LIBRARIES))

SOURCES := $(shell find webapp -name '*.c')
OBJECTS := $(SOURCES:%.c=$(BUILD)/obj/%.o)

$(BUILD)/drover: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

-include $(OBJECTS:.o=.d)

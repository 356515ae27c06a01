#include "slurm/mail.h"

#include <string.h>

#include "base/unicode.h"

enum {
    NAME_LIMIT = 80,
    JOB_LIMIT = 24,
    COUNT_FIELDS = 3,
    MESSAGE_FIELDS = 7,
    LEFT_OUT_LIMIT = 100000000,
};

static bool is_made_of(const char *text, const char *alphabet, size_t limit) {
    return *text && !text[strspn(text, alphabet)] && strlen(text) <= limit;
}

static const char *one_line(Arena *arena, const char *text) {
    char *line = text_slice(arena, text, unicode_valid_size((Bytes){text, strnlen(text, SLURM_MAIL_TEXT_LIMIT)}));
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = ' ';
    return line;
}

static bool read_mail(Arena *arena, TextList fields, SlurmMail *mail) {
    int64_t seconds;
    if (fields.count != COUNT_FIELDS && fields.count != MESSAGE_FIELDS)
        return false;
    *mail = (SlurmMail){.name = fields.items[0]};
    if (!is_made_of(mail->name, "0123456789abcdef.-", NAME_LIMIT) ||
        !text_to_int(text_slice(arena, mail->name, strcspn(mail->name, ".")), 0, INT32_MAX, &mail->uid) ||
        !text_to_int(fields.items[1], 0, UINT32_MAX, &seconds))
        return false;
    mail->at = seconds * SECOND_MS;
    if (fields.count == COUNT_FIELDS)
        return text_to_int(fields.items[2], 1, LEFT_OUT_LIMIT, &mail->left_out);
    mail->job = fields.items[2];
    mail->subject = one_line(arena, fields.items[3]);
    mail->asked_recipient = one_line(arena, fields.items[4]);
    mail->nodes = one_line(arena, fields.items[5]);
    mail->folder = one_line(arena, fields.items[6]);
    return is_made_of(mail->job, "0123456789_", JOB_LIMIT);
}

SlurmMailList slurm_mail_parse(Arena *arena, Bytes answer) {
    SlurmMailList found = {0};
    const char *rest = unicode_scrub(arena, answer);
    for (size_t lines = 0; *rest && lines < SLURM_MAIL_BATCH; lines++) {
        size_t length = strcspn(rest, "\n");
        SlurmMail mail;
        if (read_mail(arena, text_split(arena, text_slice(arena, rest, length), '\t'), &mail))
            *LIST_PUSH(arena, &found) = mail;
        rest += length + (rest[length] != '\0');
    }
    return found;
}

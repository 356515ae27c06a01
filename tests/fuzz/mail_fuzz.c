// The mail that a controller hands over.
#include "slurm/mail.h"
#include "support/fuzz.h"

void fuzz(Context *ctx, Bytes input) {
    SlurmMailList messages = slurm_mail_parse(ctx->arena, input);
    CHECK(messages.count <= SLURM_MAIL_BATCH);
    FOR_EACH (mail, messages) {
        CHECK(is_text(mail->name) && mail->uid >= 0 && mail->at >= 0 && (mail->left_out > 0) == (mail->job == NULL));
        if (!mail->job)
            continue;
        CHECK(has_only(mail->job, DIGITS "_"));
        const char *texts[] = {mail->subject, mail->asked_recipient, mail->nodes, mail->folder};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            CHECK(is_text(texts[i]) && strlen(texts[i]) <= SLURM_MAIL_TEXT_LIMIT && !strpbrk(texts[i], "\r\n"));
    }
}

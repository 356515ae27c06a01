"""A handler for aiosmtpd that keeps mail in a folder, and has no mailbox called gone."""
from aiosmtpd.handlers import Mailbox


class ChoosyMailbox(Mailbox):
    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("gone@"):
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

"""A handler for aiosmtpd that keeps mail in a folder, and has no mailbox called gone. Like a strict server, it
wants to be greeted with a full name."""
from aiosmtpd.handlers import Mailbox


class ChoosyMailbox(Mailbox):
    async def handle_RCPT(self, server, session, envelope, address, options):
        if "." not in session.host_name:
            return "504 Need a fully qualified host name"
        if address.startswith("gone@"):
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

# Drover writes this file; changes to it are lost. It replaces this one table in a single transaction.
<?cs if:?registered ?>include "/var/lib/drover/ssh-ports.nft"
<?cs /if ?>table inet drover
delete table inet drover
table inet drover {
<?cs if:?registered ?>    # File servers call their clients.
    chain storage {
<?cs if:?has_lustre ?>        tcp dport 988 accept
<?cs /if ?>        # A pattern, so that a machine may lack the file.
        include "/var/lib/drover/storage-ports*.nft"
    }

<?cs /if ?><?cs if:?formers ?>    # Jobs that began under a former controller still call its address.
    chain controller {
        type nat hook output priority -100;
<?cs each:former = formers ?><?cs if:?former.successor ?>        <?cs var:former.family ?> daddr <?cs var:former.address ?> tcp dport { 6817, 6819 } dnat <?cs
    var:former.family ?> to <?cs var:former.successor ?>
<?cs /if ?><?cs /each ?>    }

<?cs /if ?>    chain input {
        type filter hook input priority filter; policy drop;
        iif lo accept
        ct state established,related accept
        icmpv6 type { nd-neighbor-solicit, nd-neighbor-advert, nd-router-advert, mld-listener-query } accept
<?cs if:?registered ?>
        # The machine's own needs: its leases, and its operator's SSH. On a login node the rules below decide on SSH.
        udp sport . udp dport { 67 . 68, 547 . 546 } accept
<?cs if:!?is_login ?>        tcp dport $ssh_ports accept
<?cs /if ?><?cs each:console = consoles ?>        <?cs var:console.family ?> saddr <?cs var:console.source ?> tcp dport $ssh_ports accept
<?cs /each ?><?cs if:?is_login ?>        # It faces the internet, where these ports have no business.
        ip saddr { 10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16 } jump storage
        ip6 saddr { fc00::/7, fe80::/10 } jump storage
<?cs else ?>        jump storage
<?cs /if ?><?cs /if ?>
        # The cluster's own nodes and, on a local node, the console.
<?cs each:peer = peers ?>        <?cs var:peer.family ?> saddr { <?cs var:peer.sources ?> } accept
<?cs /each ?>
<?cs each:former = formers ?>        # By this error a former controller knows that it is one.
        <?cs var:former.family ?> saddr <?cs var:former.address ?> tcp dport 6817 reject with <?cs
    if:former.family == "ip" ?>icmp type prot-unreachable<?cs else ?>icmpv6 type admin-prohibited<?cs /if ?>
<?cs /each ?>        # Slurm is closed to all others, whatever a rule says.
        tcp dport { 6817-6819, <?cs var:srun_ports ?> } drop
<?cs if:?trusted ?>
        # The site's trusted ranges. On the login node, SSH is for the rules below to decide.
<?cs each:range = trusted ?><?cs if:?is_login ?>        <?cs var:range.family ?> saddr <?cs var:range.source ?> tcp dport != $ssh_ports accept
        <?cs var:range.family ?> saddr <?cs var:range.source ?> meta l4proto != tcp accept
<?cs else ?>        <?cs var:range.family ?> saddr <?cs var:range.source ?> accept
<?cs /if ?><?cs /each ?><?cs /if ?>
        # The security groups, on the login node.
<?cs each:rule = rules ?>        <?cs var:rule.family ?> saddr <?cs var:rule.source ?> <?cs
    if:?rule.ports ?>meta l4proto <?cs var:rule.protocol ?> th dport <?cs var:rule.ports ?> <?cs
    elif:?rule.icmp ?>meta l4proto { icmp, ipv6-icmp } <?cs /if ?>accept
<?cs if:?registered && ?rule.opens_ssh ?>        <?cs var:rule.family ?> saddr <?cs var:rule.source ?> tcp dport $ssh_ports accept
<?cs /if ?><?cs /each ?>    }
}

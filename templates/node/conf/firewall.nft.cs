# Drover writes this file; changes to it are lost. It replaces this one table in a single transaction.
<?cs if:?registered ?>include "/var/lib/drover/ssh-ports.nft"
<?cs /if ?>table inet drover
delete table inet drover
table inet drover {
    chain input {
        type filter hook input priority filter; policy drop;
        iif lo accept
        ct state established,related accept
        icmpv6 type { nd-neighbor-solicit, nd-neighbor-advert, nd-router-advert, mld-listener-query } accept
<?cs if:?registered ?>
        # The machine's own needs: its leases, and its operator's SSH. On a login node the rules below decide on SSH.
        udp sport . udp dport { 67 . 68, 547 . 546 } accept
<?cs if:!?is_login ?>        tcp dport $ssh_ports accept
<?cs /if ?><?cs each:console = consoles ?>        <?cs var:console.family ?> saddr <?cs var:console.source ?> tcp dport $ssh_ports accept
<?cs /each ?><?cs if:?has_lustre ?>        tcp dport 988 accept
<?cs /if ?><?cs /if ?>
        # The cluster's own nodes and, on a local node, the console.
<?cs each:peer = peers ?>        <?cs var:peer.family ?> saddr { <?cs var:peer.sources ?> } accept
<?cs /each ?>
        # Slurm is closed to all others, whatever a rule says.
        tcp dport { 6817-6819, <?cs var:srun_ports ?> } drop

        # The security groups, on the login node.
<?cs each:rule = rules ?>        <?cs var:rule.family ?> saddr <?cs var:rule.source ?> <?cs
    if:?rule.ports ?>meta l4proto <?cs var:rule.protocol ?> th dport <?cs var:rule.ports ?> <?cs
    elif:?rule.icmp ?>meta l4proto { icmp, ipv6-icmp } <?cs /if ?>accept
<?cs if:?registered && ?rule.opens_ssh ?>        <?cs var:rule.family ?> saddr <?cs var:rule.source ?> tcp dport $ssh_ports accept
<?cs /if ?><?cs /each ?>    }
}

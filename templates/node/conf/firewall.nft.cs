# Drover writes this file; changes to it are lost. It replaces this one table in a single transaction.
table inet drover
delete table inet drover
table inet drover {
    chain input {
        type filter hook input priority filter; policy drop;
        iif lo accept
        ct state established,related accept
        icmpv6 type { nd-neighbor-solicit, nd-neighbor-advert, nd-router-advert } accept

        # The cluster's own nodes, and the console.
<?cs each:peer = peers ?>        <?cs var:peer.family ?> saddr { <?cs var:peer.sources ?> } accept
<?cs /each ?>
        # Slurm is closed to all others, whatever a rule says.
        tcp dport { 6817-6819, <?cs var:srun_ports ?> } drop

        # The security groups, on the login node.
<?cs each:rule = rules ?>        <?cs var:rule.family ?> saddr <?cs var:rule.source ?> <?cs
    if:?rule.ports ?>meta l4proto <?cs var:rule.protocol ?> th dport <?cs var:rule.ports ?> <?cs
    elif:?rule.icmp ?>meta l4proto { icmp, ipv6-icmp } <?cs /if ?>accept
<?cs /each ?>    }
}

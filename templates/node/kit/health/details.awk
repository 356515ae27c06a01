# From `nvidia-smi -q`, a line for each GPU, with tabs between the fields that `check_details` reads. A key means
# something only below its headings. What the GPU or its driver lacks is "-".
function flush(    i, line) {
    if (!bus) return
    line = bus
    for (i = 1; i <= 10; i++) line = line "\t" (i in fact ? fact[i] : "-")
    print line
    split("", fact)
}
/^GPU [0-9A-Fa-f]+:[0-9A-Fa-f]+:/ { flush(); bus = $2; next }
match($0, /^ +/) {
    depth = RLENGTH / 4
    key = value = substr($0, RLENGTH + 1)
    sub(/ +:.*| +$/, "", key)
    if (!sub(/^[^:]*: +/, "", value) || value == "") value = "-"
    heading[depth] = key
    path = heading[1]
    for (i = 2; i <= depth; i++) path = path "/" heading[i]

    if (path == "Persistence Mode") fact[1] = value
    else if (path == "Performance State") fact[2] = value
    else if (path == "PCI/GPU Link Info/Link Width/Current") fact[3] = value
    else if (path == "PCI/Replays Since Reset") fact[4] = value
    else if (path ~ /^ECC Errors\/Volatile\/(.RAM Uncorrectable|Double Bit\/Total)/) fact[5] += value ~ /^[0-9]+$/ ? value : 0
    else if (path == "ECC Errors/Aggregate/SRAM Threshold Exceeded") fact[6] = value
    else if (path == "Remapped Rows/Remapping Failure Occurred") fact[7] = value
    else if (path ~ /^Clocks (Event|Throttle) Reasons\/.*HW (Thermal|Power Brake) Slowdown$/ && value == "Active") fact[8] = key
    else if (path == "Fabric/State") fact[9] = value
    else if (path == "Fabric/Status") fact[10] = value
}
END { flush() }

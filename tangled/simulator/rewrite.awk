# Tangled from chapters/92-simulator.nw; edit that file.
BEGIN { name = "[A-Za-z_][A-Za-z0-9_:#]*(<[^<>]*>|\\[[^]]*\\])?" }
/^[ \t]*<<</ && match(previous, name "$") {
    sub(/^[ \t]*/, "")
    $0 = substr(previous, RSTART) $0
    previous = substr(previous, 1, RSTART - 1)
}

match($0, name "<<<") {
    kernel = substr($0, RSTART, RLENGTH - 3)
    $0 = substr($0, 1, RSTART - 1) "sim::launch(" kernel ", " \
        substr($0, RSTART + RLENGTH)
    in_launch = 1
}
in_launch && sub(/>>> *\(/, ")(") { in_launch = 0 }

match($0, /^[ \t]*(extern |static )?(volatile )?__shared__ [^;]*;/) {
    text = substr($0, 1, RLENGTH)
    $0 = substr($0, RLENGTH + 1)
    dynamic = text ~ /extern /
    gsub(/extern |static |__shared__ |__align__\([^)]*\)/, "", text)
    sub(/\[\]/, "[1]", text)
    out = "struct shared_" NR " {" text "};"
    gsub(/\[[^]]*\]|<[^>]*>|;/, "", text)
    count = split(text, names, ",")
    for (i = 1; i <= count; i++) {
        sub(/.*[ *\t]/, "", names[i])
        out = out (dynamic ? " SIM_DYNAMIC" : " SIM_SHARED") \
            "(shared_" NR ", " names[i] ");"
    }
    $0 = out $0
}

match($0, /__launch_bounds__\(([^()]|\([^()]*\))*\)/) {
    bounds = substr($0, RSTART + 17, RLENGTH - 17)
    $0 = substr($0, 1, RSTART - 1) substr($0, RSTART + RLENGTH)
}
bounds && sub(/\{/, "{ sim::launch_bounds" bounds ";") { bounds = "" }

NR > 1 { print previous }
{ previous = $0 }
END { print previous }

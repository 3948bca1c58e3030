# Make a compiler's messages name the chapters' lines in the place of tangled/'s.
# The tangler leaves a list of them beside each file.
function origin(file, line,    list, n, text) {
    list = file
    sub(/[^\/]*$/, ".&.lines", list)
    while (n++ < line + 0 && (getline text <list) > 0)
        continue
    close(list)
    sub(/^(\.\.\/)+/, "", text)
    return n > line + 0 && text != "" ? text : file ":" line
}

{
    done = ""
    # gcc writes FILE:LINE, and nvcc FILE(LINE).
    while (match($0, /tangled\/[A-Za-z0-9_.\/-]+(:[0-9]+|\([0-9]+\))/)) {
        split(substr($0, RSTART, RLENGTH), part, /[:()]/)
        done = done substr($0, 1, RSTART - 1)
        $0 = substr($0, RSTART + RLENGTH)
        done = done origin(part[1], part[2])
    }
    print done $0
}

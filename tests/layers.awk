# Reads the table and the facts of layers.sh, a line each, and prints each fault.

function fault(text) {
    if (!(text in told))
        print text
    told[text] = failed = 1
}

function folder_of(path, parts) {
    split(path, parts, "/")
    return parts[1]
}

# A file at the top of a folder is a room of its own.
function room_of(path, parts) {
    split(path, parts, "/")
    return parts[1] "/" parts[2]
}

function source_of(object) {
    sub(/CMakeFiles\/[^\/]*\.dir\//, "", object)
    sub(/\.o$/, "", object)
    return object
}

function check_order(user, owner, what, from, to) {
    from = folder_of(user) == folder_of(owner) ? room_of(user) : folder_of(user)
    to = folder_of(user) == folder_of(owner) ? room_of(owner) : folder_of(owner)
    if (from != to && (from in rank) && (to in rank) && rank[from] <= rank[to])
        fault(user " " what ", but " from " may not use " to)
}

function needs_door(user, owner) {
    return folder_of(user) != folder_of(owner) && (folder_of(owner) in has_doors)
}

# Marks each header with the libraries that it brings in, and with whether a door shows it.
function follow_includes(i, home, changed) {
    do {
        changed = 0
        for (i = 0; i < includes; i++) {
            for (home in headers_of)
                if (!((includer[i], home) in brings) && brings_library(included[i], home))
                    changed = brings[includer[i], home] = 1
            if ((includer[i] in shown) && !(included[i] in shown))
                changed = shown[included[i]] = 1
        }
    } while (changed)
}

function brings_library(header, home) {
    return header ~ headers_of[home] || ((header, home) in brings)
}

function check_include(user, header, is_quoted, home) {
    for (home in headers_of)
        if (room_of(user) !~ "^" home "$" && brings_library(header, home))
            fault(user " includes " header ", but only " home " may see that library")
    if (!(header in files)) {
        if (is_quoted)
            fault(user " includes " header ", which is no path from the root to a file of the product")
        return
    }
    check_order(user, header, "includes " header)
    if (needs_door(user, header) && !(room_of(header) in doors))
        fault(user " includes " header ", which is no door of " folder_of(header))
}

function check_use(user, name, home) {
    if (name in definer) {
        check_order(user, definer[name], "uses " name)
        if (needs_door(user, definer[name]) && !((folder_of(definer[name]), name) in declared))
            fault(user " uses " name ", which no door of " folder_of(definer[name]) " declares")
        return
    }
    for (home in symbols_of)
        if (room_of(user) !~ "^" home "$" && name ~ symbols_of[home])
            fault(user " uses " name ", but only " home " may see that library")
}

$1 == "order" {
    step = 0
    for (i = 3; i <= NF; i++) {
        if ($i == "->")
            step++
        else if ($i != "|")
            rank[$2 == "." ? $i : $2 "/" $i] = step
    }
}
$1 == "doors" {
    for (i = 3; i <= NF; i++)
        has_doors[$2] = doors[$2 "/" $i] = 1
}
$1 == "library" { headers_of[$2] = $3; symbols_of[$2] = $4 }
$1 == "crowd" { most_files = $2 }
$1 == "json" {
    most_json = $2
    for (i = 3; i <= NF; i++)
        counts_json[$i] = 1
}

$1 == "file" {
    files[$2] = exists[folder_of($2)] = exists[room_of($2)] = 1
    if (room_of($2) in doors)
        shown[$2] = 1
}
$1 == "c-file-in" { crowd[$2]++ }
$1 == "include" { i = includes++; includer[i] = $2; included[i] = $3; quoted[i] = $4 == "\"" }
$1 == "has-json" { has_json[$2] = 1 }
$1 == "word" { words[$2, $3] = 1 }
$1 == "object" || $1 == "unbuilt" { has_object[source_of($2)] = 1 }
$1 == "unbuilt" { fault(source_of($2) " is not built") }
$1 == "symbol" && $4 ~ /^[BCDGRST]$/ { definer[$3] = source_of($2) }
$1 == "symbol" && $4 ~ /^[Uvw]$/ { i = uses++; user_of[i] = source_of($2); used[i] = $3 }

END {
    for (room in rank)
        if (!(room in exists))
            fault(room " is in the table, but does not exist")
    for (file in files) {
        if (!(room_of(file) in rank))
            fault(room_of(file) " is not in the table")
        # The trainer is left out of a build without libtorch.
        if (file ~ /\.c$/ && !(file in has_object) && room_of(file) != "mlm/train")
            fault(file " has no object, so its symbols cannot be checked")
    }
    for (folder in crowd)
        if (crowd[folder] > most_files)
            fault(folder " holds " crowd[folder] " .c files, more than " most_files)

    follow_includes()
    for (i = 0; i < includes; i++)
        check_include(includer[i], included[i], quoted[i])
    for (pair in words) {
        split(pair, parts, SUBSEP)
        if (parts[1] in shown)
            declared[folder_of(parts[1]), parts[2]] = 1
    }
    for (i = 0; i < uses; i++) {
        check_use(user_of[i], used[i])
        if (used[i] ~ /^(cJSON|json)_/)
            has_json[user_of[i]] = 1
    }

    for (file in has_json) {
        if (folder_of(file) in counts_json) {
            json_count++
            json_files = json_files " " file
        }
    }
    if (json_count > most_json)
        fault(json_count " files touch JSON, more than " most_json ":" json_files)
    exit failed
}

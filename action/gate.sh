#!/usr/bin/env bash
# Runs validate, test and diff, and writes their reports to $REPORT as Markdown. A change is no
# failure; a mistake is. It needs only bash and git, so it runs in other CI systems too.
set -euo pipefail

flags=(--namespace "${INPUT_NAMESPACE:-default}")
[ -z "${INPUT_CLUSTER_ID:-}" ] || flags+=(--cluster-id "$INPUT_CLUSTER_ID")
[ "${INPUT_STRICT:-true}" != true ] || flags+=(--strict)
failed=0
: > "$REPORT"

# Runs a command for the report, and prints its exit status.
report() {
    local status=0
    bowline "$1" "${flags[@]}" --output markdown "${@:2}" | sed "s|$base/||g" >> "$REPORT" || status=$?
    printf '\n' >> "$REPORT"
    echo "$status"
}

# Runs an offline command for the annotations, and once more for the report.
check() {
    bowline "$1" "${flags[@]}" --output github -- "$2" || failed=1
    report "$1" -- "$2" > /dev/null
}

base=$(mktemp -d)
trap 'rm -rf "$base"' EXIT
if [ -n "${INPUT_BASE:-}" ]; then
    git cat-file -e "$INPUT_BASE^{commit}" 2> /dev/null || git fetch --quiet --depth=1 origin "$INPUT_BASE"
    if [ -n "$(git ls-tree "$INPUT_BASE" -- "$INPUT_PATH")" ]; then
        # Not `git archive`, which leaves out what is marked export-ignore.
        GIT_INDEX_FILE="$base/.index" git --work-tree="$base" checkout --quiet "$INPUT_BASE" -- "$INPUT_PATH"
    fi
fi

if [ ! -e "$INPUT_PATH" ] && [ -e "$base/$INPUT_PATH" ]; then
    # The change removes every manifest, which leaves only the diff to show.
    mkdir -p -- "$INPUT_PATH"
else
    check validate "$INPUT_PATH"
    [ -z "${INPUT_TESTS:-}" ] || check test "$INPUT_TESTS"
fi

if [ "${INPUT_DIFF:-false}" = true ]; then
    read -r -a more <<< "${INPUT_DIFF_FLAGS:-}"
    before="$base/$INPUT_PATH"
    [ -e "$before" ] || before=$base
    status=$(report diff --base "$before" ${more[@]+"${more[@]}"} -- "$INPUT_PATH")
    if [ "$status" -gt 1 ]; then
        echo "::error::bowline diff failed; the job's summary and this log say why"
        printf '**The diff failed.** If no cause is given above, see the log.\n' >> "$REPORT"
        failed=1
    fi
fi

[ -z "${GITHUB_STEP_SUMMARY:-}" ] || cat "$REPORT" >> "$GITHUB_STEP_SUMMARY"
exit "$failed"

#!/usr/bin/env bash
# Posts $REPORT on the pull request, or replaces the comment of an earlier run with the same $KEY.
set -euo pipefail
[ -s "$REPORT" ] || exit 0

MARKER="<!-- bowline $(printf %s "$KEY" | git hash-object --stdin) -->"
export MARKER
body=$(mktemp)
{ echo "$MARKER" && cat "$REPORT"; } > "$body"

issues="repos/$GITHUB_REPOSITORY/issues"
ours='.[] | select(.user.type == "Bot" and (.body | startswith(env.MARKER))) | .id'
earlier=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$ours" | tail -n 1)
if [ -n "$earlier" ]; then
    call=(--method PATCH "$issues/comments/$earlier")
else
    call=("$issues/$NUMBER/comments")
fi
# A pull request from a fork has a token that cannot write.
gh api "${call[@]}" --field "body=@$body" --silent ||
    echo "::warning::The comment was refused; grant pull-requests: write, or read the job's summary"

if tenon_refs=$(cat) && [ -n "$tenon_refs" ]; then
printf '%s\n' "$tenon_refs" | git tenon hook pre-push "$@" || exit
exec <<TENON_REFS # the lines below get standard input too
$tenon_refs
TENON_REFS
fi

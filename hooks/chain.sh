# The hook that was here before runs first, with its own copy of standard input.
hook=@HOOK@ dir=$(cd "$(dirname "$0")" >/dev/null && pwd -P) view=
earlier=$dir/$hook.before-tenon
if [ -x "$earlier" ]; then
	# One that goes by its own name finds that name, and its neighbours, in a directory of links.
	if grep -Eq '\$\{?0|BASH_SOURCE|argv|__FILE__|__file__' "$earlier" && view=$(mktemp -d "$dir.XXXXXX"); then
		ln -s "$dir"/* "$view" && ln -sf "$earlier" "$view/$hook" && earlier=$view/$hook
	fi
	input=$(cat && echo .)
	printf %s "${input%.}" | "$earlier" "$@"
	status=$?
	[ -z "$view" ] || rm -r "$view"
	[ $status = 0 ] || [ $hook = post-commit ] || exit $status
	exec <<-EOF
		${input%.}
	EOF
fi

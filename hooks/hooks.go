// Package hooks embeds the hook shims and the snippets for hook managers. It is
// here only because go:embed cannot reach a parent directory, and is no stable interface.
package hooks

import "embed"

// Files holds this directory's shims and snippets.
//
//go:embed commit-msg post-commit pre-push chain.sh snippets
var Files embed.FS

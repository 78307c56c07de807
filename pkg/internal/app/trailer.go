package app

import (
	"context"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/hook"
)

// ExportTrailer writes a Change's trailers, and with Apply amends them into HEAD.
func (e *Env) ExportTrailer(ctx context.Context, o ExportOptions) error {
	return e.within(ctx, func(w *workspace) error {
		hooks := w.hooks(hook.PostCommit)
		if o.Apply {
			if err := hooks.MayAmend(o.Commit); err != nil {
				return err
			}
		}
		change, commit, err := w.changeToAttach(o)
		if err != nil {
			return err
		}
		trailers := hooks.TrailersOf(change)
		if o.Apply {
			if _, err := hooks.AmendTrailers(commit, trailers); err != nil {
				return err
			}
		}
		return w.writeExport(o.Out, []byte(strings.Join(trailers, "\n")+"\n"))
	})
}

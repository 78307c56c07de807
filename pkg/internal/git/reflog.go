package git

import "strings"

// Git writes the reflog's messages that are matched here and by callers in
// English, whatever the language.

// LastAction returns the message of a ref's newest reflog entry, or "".
func (r *Repo) LastAction(ref string) string {
	action, _ := r.Git("log", "--walk-reflogs", "-1", "--format=%gs", ref, "--").Line()
	return action
}

// WasRenamed reports whether a branch once had another name.
func (r *Repo) WasRenamed(old, branch string) bool {
	log, _ := r.Git("log", "--walk-reflogs", "--format=%gs", "refs/heads/"+branch, "--").Line()
	return strings.Contains(log, "Branch: renamed refs/heads/"+old+" to ")
}

// BranchPoint returns the commit at which the current branch was created, if its reflog still says.
func (r *Repo) BranchPoint() (Commit, bool) {
	if r.Branch() == "" {
		return Commit{}, false
	}
	log, _ := r.Git("rev-list", "--walk-reflogs", "refs/heads/"+r.Branch(), "--").Line()
	commit, err := r.Commit(ID(log[strings.LastIndexByte(log, '\n')+1:]))
	return commit, log != "" && err == nil
}

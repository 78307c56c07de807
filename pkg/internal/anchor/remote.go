package anchor

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/ledger"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// trackingPrefix lies outside refs/notes/, so that a refspec for all notes leaves it alone.
const trackingPrefix = "refs/tenon/remotes/"

// TrackingRef names this clone's copy of a remote's notes. A URL goes by its digest.
func TrackingRef(repo *git.Repo, remote string) string {
	if !repo.HasRemote(remote) {
		sum := sha256.Sum256([]byte(remote))
		remote = "url-" + hex.EncodeToString(sum[:8])
	}
	return trackingPrefix + remote + "/tenon"
}

// Tracked returns each remote's notes as this clone last saw them.
func Tracked(repo *git.Repo) ([]git.Ref, error) {
	refs, err := repo.Refs(trackingPrefix)
	return slices.DeleteFunc(refs, func(ref git.Ref) bool { return !strings.HasSuffix(ref.Name, "/tenon") }), err
}

// Track records that a remote has the notes at a commit.
func Track(repo *git.Repo, remote string, commit git.ID) error {
	return repo.Git("update-ref", TrackingRef(repo, remote), string(commit)).Run()
}

// FetchNotes gets a remote's notes and merges them into Ref. A remote with none is no error.
func FetchNotes(repo *git.Repo, remote string) error {
	_, _, err := Fetch(repo, remote)
	return err
}

// Fetch is FetchNotes with the details: whether the remote has notes, and what Merge displaced.
func Fetch(repo *git.Repo, remote string) (found bool, displaced []Anchor, err error) {
	unlock, err := lock(repo, "notes-remote")
	if err != nil {
		return false, nil, err
	}
	defer unlock()
	theirs, err := download(repo, remote, TrackingRef(repo, remote))
	if err != nil {
		return false, nil, err
	}
	displaced, err = Merge(repo, theirs.commit)
	return theirs.commit != "", displaced, err
}

// download updates a tracking ref. A pattern, unlike a plain name, may match nothing.
func download(repo *git.Repo, source, tracking string) (Notes, error) {
	err := repo.Git("fetch", "--quiet", "--no-tags", "--prune", "--no-prune-tags", "--no-filter", "--refmap=",
		"--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--no-write-commit-graph",
		"--", source, "+"+Ref+"*:"+tracking+"*").Run()
	if err != nil {
		return Notes{}, msg.Errorf("cannot fetch the notes: %w", err)
	}
	return load(repo, tracking)
}

// upload pushes a commit as a remote's notes. It never forces, and runs no pre-push hook.
func upload(repo *git.Repo, target string, commit git.ID) error {
	return repo.Git("-c", "advice.pushUpdateRejected=false", "push", "--quiet", "--no-verify", "--no-follow-tags",
		"--recurse-submodules=no", "--", target, string(commit)+":"+Ref).Run()
}

// Outgoing says what to publish, and where.
type Outgoing struct {
	Remote string // a name or a URL
	URL    string // where a push to Remote goes, if known
	// Only and Statements, unless both are nil, limit the push to these, the
	// notes on the anchors' chains, and foreign notes. The anchor of work that
	// the remote lacks would make the older work that it has look rewritten, and
	// a statement would tell of a branch that is still private.
	Only       []Anchor
	Statements []*ledger.Statement // those that are not in the notes are left out
}

func (o Outgoing) isAll() bool { return o.Only == nil && o.Statements == nil }

// refusal is the error of a push to a remote that can be reached, and did not take the notes.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// OtherWays adds to a remote's refusal how statements can reach a verifier without the notes.
func OtherWays(err error) error {
	if !errors.As(err, new(refusal)) {
		return err
	}
	err = msg.Hint(err, "an approval can travel as text instead: `git tenon review acknowledge --out FILE`, then `git tenon verify --approval FILE`; or CI can vouch for the forge's review with `--approved-by WHO`")
	return msg.Hint(err, "a run can be made in CI with `git tenon verify --run missing`, travel as a file (`git tenon run --out DIR`, then `verify --with DIR`), or be committed under `[ledger] store = \"tree\"`")
}

// Pushed says what Push did.
type Pushed struct {
	Sent    bool     // false if there was nothing new
	Refused []Anchor // ours that do not follow the remote's head, which stays
}

// Push publishes notes on top of the remote's, merging and trying again when it
// loses a race.
func Push(repo *git.Repo, o Outgoing) (Pushed, error) {
	var result Pushed
	unlock, err := lock(repo, "notes-remote")
	if err != nil {
		return result, err
	}
	defer unlock()
	if err := filePending(repo); err != nil {
		return result, err
	}
	tracking, target := TrackingRef(repo, o.Remote), o.target(repo)
	theirs, err := load(repo, tracking)
	if err != nil {
		return result, err
	}
	stalled := 0
	for try := 1; ; try++ {
		id, refused, err := o.prepare(theirs)
		if err != nil || id == "" {
			return result, err
		}
		result.Refused = addHeads(result.Refused, refused)
		failure := upload(repo, target, id)
		if failure == nil {
			result.Sent = id != theirs.commit
			if err := Track(repo, o.Remote, id); err != nil {
				return result, err
			}
			_, err := Merge(repo, id)
			return result, err
		}
		if try > 1 {
			pause(try) // the first failure usually just means that our copy was old
		}
		now, err := download(repo, target, tracking)
		if err != nil || try == maxTries {
			return result, msg.Errorf("cannot push the notes: %w", failure)
		}
		if now.commit == theirs.commit {
			stalled++
			if stalled > maxLockedTries || !wasLocked(failure) {
				return result, refusal{msg.Errorf("cannot push the notes: %w", failure)}
			}
		}
		theirs = now
	}
}

// maxLockedTries bounds the waits for a ref that stays locked while nobody moves it.
const maxLockedTries = 5

// wasLocked reports whether another push held the ref. Git has only this untranslated status to say so.
func wasLocked(failure error) bool {
	var exit *git.ExitError
	return errors.As(failure, &exit) && (strings.Contains(exit.Stderr, "failed to update ref") || strings.Contains(exit.Stderr, "reference already exists"))
}

// target returns what to push to and fetch from. The remote's name brings its
// settings along, but serves only if it fetches from where it pushes.
func (o Outgoing) target(repo *git.Repo) string {
	fetchURL, err := repo.Git("remote", "get-url", "--", o.Remote).Line()
	if err != nil {
		return o.Remote
	}
	pushURL := o.URL
	if pushURL == "" {
		pushURL, _ = repo.Git("remote", "get-url", "--push", "--", o.Remote).Line()
	}
	if pushURL == "" || (pushURL == fetchURL && len(repo.ConfigAll("remote."+o.Remote+".url")) == 1) {
		return o.Remote
	}
	return pushURL
}

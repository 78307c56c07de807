package hook

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// pushInput is what git is about to send.
type pushInput struct {
	Remote  string // its name, or its URL if it has none
	URL     string
	Updates []refUpdate
}

// refUpdate is one ref that a push creates or moves.
type refUpdate struct {
	Ref string // on the remote
	New git.ID
	Old git.ID // "" for a new ref; this clone may lack it
}

// readPush reads a pre-push hook's arguments and input, and leaves out deletions.
func readPush(remote, url string, input io.Reader) (*pushInput, error) {
	p := &pushInput{Remote: remote, URL: url}
	lines := bufio.NewScanner(input)
	for lines.Scan() {
		fields := strings.Fields(lines.Text())
		if len(fields) == 0 {
			continue
		}
		update, ok := parseUpdate(fields)
		if !ok {
			return nil, msg.Errorf("this is not a line of git's pre-push input: %q", lines.Text())
		}
		if update.New != "" {
			p.Updates = append(p.Updates, update)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, msg.Errorf("cannot read git's pre-push input: %w", err)
	}
	return p, nil
}

// parseUpdate reads a line from its end. The local name comes first, as it was typed, so it may hold spaces.
func parseUpdate(fields []string) (refUpdate, bool) {
	if len(fields) < 4 {
		return refUpdate{}, false
	}
	fields = fields[len(fields)-3:]
	newID, newOK := parseIDOrZeros(fields[0])
	oldID, oldOK := parseIDOrZeros(fields[2])
	return refUpdate{fields[1], newID, oldID}, newOK && oldOK
}

func parseIDOrZeros(text string) (git.ID, bool) {
	if strings.Trim(text, "0") == "" {
		return "", true
	}
	return git.ParseID(text)
}

// pushFromPreCommit returns the push that the pre-commit framework describes in
// the environment. It passes on no input, and only the push's first ref.
func pushFromPreCommit(repo *git.Repo, ref string) (*pushInput, error) {
	tip, _, err := repo.Resolve(cmp.Or(os.Getenv("PRE_COMMIT_TO_REF"), os.Getenv("PRE_COMMIT_LOCAL_BRANCH")))
	old, _ := git.ParseID(os.Getenv("PRE_COMMIT_FROM_REF"))
	return &pushInput{os.Getenv("PRE_COMMIT_REMOTE_NAME"), os.Getenv("PRE_COMMIT_REMOTE_URL"), []refUpdate{{ref, tip, old}}}, err
}

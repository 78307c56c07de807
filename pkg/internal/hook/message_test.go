package hook

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/git-tenon/git-tenon/pkg/internal/git"
)

// newRepo returns an empty repository that knows the trailer Ticket.
func newRepo(t *testing.T) *git.Repo {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	dir := t.TempDir()
	create := exec.Command("sh", "-ec", "git init -q; git config trailer.ticket.key Ticket")
	create.Dir = dir
	if out, err := create.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(repo.Close)
	return repo
}

func TestWithTrailers(t *testing.T) {
	isBlock := isTrailerBlock(newRepo(t))
	const ours = "Tenon-Change: c\nTenon-Evidence: h\n"
	const cut = "#" + scissors + "\n"
	for name, c := range map[string]struct {
		text, want, comment string
		typed               bool // given with -m
	}{
		"subject":                  {text: "Fix", want: "Fix\n\n" + ours},
		"subject like a trailer":   {text: "fix: it\n", want: "fix: it\n\n" + ours},
		"body":                     {text: "Fix\n\nWhy: this\nand that.\n", want: "Fix\n\nWhy: this\nand that.\n\n" + ours},
		"other trailers":           {text: "Fix\n\nAcked-by: Bo\n  folded\n", want: "Fix\n\nAcked-by: Bo\n  folded\n" + ours},
		"prose and a sign-off":     {text: "Fix\n\nFixes #12\nSigned-off-by: Ana\n", want: "Fix\n\nFixes #12\nSigned-off-by: Ana\n" + ours},
		"mostly prose":             {text: "Fix\n\na\nb\nc\nd\nSigned-off-by: Ana\n", want: "Fix\n\na\nb\nc\nd\nSigned-off-by: Ana\n\n" + ours},
		"a blank before the colon": {text: "Fix\n\nBug : 12\n", want: "Fix\n\nBug : 12\n" + ours},
		"a configured trailer":     {text: "Fix\n\nprose\nTicket: 12\n", want: "Fix\n\nprose\nTicket: 12\n" + ours},
		"old ones":                 {text: "Fix\n\nTenon-Change: x\nAcked-by: Bo\nTenon-Evidence: y\n", want: "Fix\n\nAcked-by: Bo\n" + ours},
		"only old ones":            {text: "Fix\n\nTenon-Change: x\n", want: "Fix\n\n" + ours},
		"right ones":               {text: "Fix\n\n" + ours + "Acked-by: Bo\n", want: "Fix\n\n" + ours + "Acked-by: Bo\n"},
		"a rule in the body":       {text: "Fix\n\n---\nmore\n", want: "Fix\n\n---\nmore\n\n" + ours},
		"comments and a diff":      {text: "Fix\n\n# a\n" + cut + "+x\n", want: "Fix\n\n" + ours + "\n# a\n" + cut + "+x\n"},
		"CRLF":                     {text: "Fix\r\n", want: "Fix\r\n\r\n" + strings.ReplaceAll(ours, "\n", "\r\n")},
		"typed hash":               {text: "#12 Fix\n", want: "#12 Fix\n\n" + ours, typed: true},
		"other comment":            {text: "#12 Fix\n; a\n", want: "#12 Fix\n\n" + ours + "; a\n", comment: ";"},
		"chosen comment":           {text: "#12 Fix\n; a\n", want: "#12 Fix\n\n" + ours + "; a\n", comment: "auto"},
		"empty":                    {},
		"only comments":            {text: "# a\n" + cut + "+x\n", want: "# a\n" + cut + "+x\n"},
		"only a sign-off":          {text: "\n\nSigned-off-by: Ana\n", want: "\n\nSigned-off-by: Ana\n"},
	} {
		if c.comment == "" {
			c.comment = "#"
		}
		if got := parseMessage(c.text, c.comment, !c.typed).with(trailerLines("c", "h"), isBlock); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func FuzzMessage(f *testing.F) {
	for _, seed := range []string{"Fix", "a\n\nB: c\n d\n#\n", "\n\nTenon-Change: x\nb", "a\r\n#" + scissors + "\nb\n"} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, edited bool) {
		isBlock := func(paragraph string) bool { return strings.Contains(paragraph, ": ") }
		trailers := trailerLines("c", "h")
		before := parseMessage(text, "#", edited)
		once := before.with(trailers, isBlock)
		after := parseMessage(once, "#", edited)
		if !slices.Equal(before.words(), after.words()) || after.with(trailers, isBlock) != once || (len(before.words()) > 0 && !after.hasTrailers()) {
			t.Errorf("%q became %q", text, once)
		}
		parseMessage(text, "auto", edited).with(trailers, isBlock)
	})
}

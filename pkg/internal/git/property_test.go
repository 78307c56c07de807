package git

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// randomEdits uses names on both sides of the slash in byte order, so that files
// and directories collide and sort in every way.
func randomEdits(random *rand.Rand, files []File) map[string]File {
	names := []string{"a", "a.b", "a0", "a-", "b", "\xff"}
	edits := map[string]File{}
	for range random.IntN(12) {
		parts := make([]string, 1+random.IntN(3))
		for i := range parts {
			parts[i] = names[random.IntN(len(names))]
		}
		edits[strings.Join(parts, "/")] = files[random.IntN(len(files))]
	}
	return edits
}

func TestPropertyTreesAgreeWithGit(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"sha1", "sha256"} {
		s := newSandbox(t)
		s.sh("git init -q --object-format=" + format + "; save x; save y; git read-tree --empty")
		x, y := s.id("HEAD:x"), s.id("HEAD:y")
		files := []File{{}, {}, {ModeFile, x}, {ModeFile, y}, {ModeExec, x}, {ModeSymlink, y}, {ModeSubmodule, s.id("HEAD")}}
		r, random := s.open(), rand.New(rand.NewPCG(1, 2))
		tree, held := r.emptyTree, map[string]bool{}
		for range 40 {
			edits := randomEdits(random, files)
			var info strings.Builder
			for _, path := range slices.Sorted(maps.Keys(edits)) {
				if file := edits[path]; file.Exists() {
					fmt.Fprintf(&info, "%s %s\t%s\x00", file.Mode, file.ID, path)
					held[path] = true
					continue
				}
				for _, old := range slices.Sorted(maps.Keys(held)) {
					if strings.HasPrefix(old+"/", path+"/") {
						fmt.Fprintf(&info, "0 %s\t%s\x00", x, old)
					}
				}
			}
			edited, err := r.EditTree(tree, edits)
			s.check(err)
			diff := rawDiff(s, r, tree, edited) // before git has written the tree
			want := s.pipe("git update-index -z --index-info; new=$(git write-tree); echo $new; git diff-tree -r -z --no-abbrev "+string(tree)+" $new", info.String())
			if got := string(edited) + "\n" + diff; got != want {
				t.Fatalf("edits %q of %s:\n got %q\nwant %q", edits, tree, got, want)
			}
			tree = edited
		}
	}
}

func TestEditTreeRefusesNonsense(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.sh("git init -q; save x")
	r := s.open()
	for _, path := range []string{"", "/a", "a//b", "a\x00"} {
		_, err := r.EditTree("", map[string]File{path: {ModeFile, s.id("HEAD:x")}})
		s.failsWith(err, "is not a path")
	}
	_, err := r.EditTree("", map[string]File{"a": {ModeFile, "abcd"}})
	s.failsWith(err, "abcd")
}

// patch applies hunks, and returns the result and how many lines they touch.
func patch(t *testing.T, before, after []string, hunks []Hunk) (result []string, cost int) {
	next := 0
	for i, h := range hunks {
		result = append(result, before[next:h.OldStart-1]...)
		if len(result) != h.NewStart-1 || h.OldLines+h.NewLines == 0 || i > 0 && next == h.OldStart-1 {
			t.Fatalf("hunk %d of %v is misplaced, empty or touches the last", i, hunks)
		}
		result = append(result, after[h.NewStart-1:][:h.NewLines]...)
		next, cost = h.OldStart-1+h.OldLines, cost+h.OldLines+h.NewLines
	}
	return append(result, before[next:]...), cost
}

func randomLines(random *rand.Rand, n, kinds int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = strconv.Itoa(random.IntN(kinds)) + "\n"
	}
	return lines
}

func TestPropertyDiffLinesIsAsSmallAsGits(t *testing.T) {
	t.Parallel()
	s, random := newSandbox(t), rand.New(rand.NewPCG(3, 4))
	files, costs := map[string]string{}, map[string]int{}
	for i := range 300 {
		kinds, name := 2+random.IntN(20), strconv.Itoa(i)
		before, after := randomLines(random, random.IntN(40), kinds), randomLines(random, random.IntN(40), kinds)
		result, cost := patch(t, before, after, DiffLines(before, after))
		if !slices.Equal(result, after) {
			t.Fatalf("%q to %q gives %q", before, after, result)
		}
		files["a/"+name], files["b/"+name], costs["{a => b}/"+name] = strings.Join(before, ""), strings.Join(after, ""), cost
	}
	s.check(writeFiles(s.dir, files))
	for line := range strings.SplitSeq(s.sh("! git diff --no-index --no-renames --minimal --numstat a b"), "\n") {
		fields := strings.Split(line, "\t")
		added, _ := strconv.Atoi(fields[0])
		removed, _ := strconv.Atoi(fields[1])
		if cost := costs[fields[2]]; cost == 0 || cost > added+removed {
			t.Errorf("we touch %d lines; git: %s", cost, line)
		}
	}
}

func TestPropertyDiffLinesPastItsReach(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 6))
	for _, sizes := range [][2]int{{9000, 9000}, {9000, 30}, {30, 9000}} {
		before, after := randomLines(random, sizes[0], 9), randomLines(random, sizes[1], 9)
		if result, _ := patch(t, before, after, DiffLines(before, after)); !slices.Equal(result, after) {
			t.Errorf("the hunks for %v lines do not give the new text", sizes)
		}
	}
}

func FuzzDiffLines(f *testing.F) {
	f.Add([]byte("a\r\nb\r\n\r\nc"), []byte("b\n\nx\nc\n"))
	f.Add([]byte(""), []byte("\n"))
	f.Fuzz(func(t *testing.T, a, b []byte) {
		before, after := SplitLines(a), SplitLines(b)
		if result, _ := patch(t, before, after, DiffLines(before, after)); !slices.Equal(result, after) {
			t.Errorf("got %q, want %q", result, after)
		}
	})
}

func TestSplitLines(t *testing.T) {
	if got := SplitLines([]byte("a\r\n\nb")); !slices.Equal(got, []string{"a", "", "b"}) {
		t.Errorf("got %q", got)
	}
}

// FuzzParseTree checks that each name in an accepted tree has one meaning.
func FuzzParseTree(f *testing.F) {
	id := strings.Repeat("x", 20)
	f.Add("100664 b\x00" + id + "40000 a\x00" + id)
	f.Add("100644 a\x00" + id + "100644 a.b\x00" + id + "40000 a\x00" + id)
	f.Add("100644 a\x00" + id + "100755 a\x00" + id)
	f.Add("100644 a/b\x00" + id[1:])
	f.Fuzz(func(t *testing.T, data string) {
		entries, _ := parseTree(data, len(id))
		for _, e := range entries {
			if _, ok := ParseMode(e.Mode.String()); !ok || findEntry(entries, e.Name) != e.File {
				t.Errorf("%v has an odd mode, or is hidden in %v", e, entries)
			}
		}
	})
}

func FuzzParseCommit(f *testing.F) {
	id := strings.Repeat("a", 40)
	f.Add("tree " + id + "\nparent " + id + "\ncommitter A <a> 1 +0000\nparent " + id + "\n\nparent x\n")
	f.Add("tree " + id + "\ncommitter A <a")
	f.Fuzz(func(t *testing.T, text string) {
		c, ok := parseCommit(text)
		start := "tree " + string(c.Tree)
		for _, parent := range c.Parents {
			start += "\nparent " + string(parent)
		}
		if ok && (!strings.HasPrefix(strings.ToLower(text), start) || !strings.HasSuffix(text, c.Message)) {
			t.Errorf("%q gives %v", text, c)
		}
	})
}

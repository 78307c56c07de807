package warrant

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

const (
	maxLine = 1 << 20
	maxDirs = 16
)

// script is all that a shell line can do: the commands it may run and the
// files its redirections may write, whichever of those commands succeed.
type script struct {
	commands []command
	writes   []string // absolute

	line  string
	depth int
	err   error // the first thing that cannot be followed
}

// command is a simple command.
type command struct {
	words  []string // as far as they are known without running anything; at least one
	more   bool     // a word with an expansion follows
	source string
}

// dirs are the directories that the shell may be in; "" is an unknown one.
type dirs []string

func (d dirs) or(other dirs) dirs {
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(d, other))))
	if len(all) > maxDirs {
		return dirs{""}
	}
	return all
}

// exits is where a statement leaves the shell when it succeeds, and when not.
type exits struct{ passed, failed dirs }

func (e exits) either() dirs { return e.passed.or(e.failed) }

func readScript(line, dir string) (*script, error) {
	if len(line) > maxLine {
		return nil, msg.Errorf("a shell line may not be longer than 1 MiB")
	}
	// The parser takes these for blanks, and shells do not.
	if strings.ContainsAny(line, "\r\x00") {
		return nil, msg.Errorf("the line has a carriage return or a NUL")
	}
	parsed, err := syntax.NewParser(syntax.KeepComments(true)).Parse(shallowReader{strings.NewReader(line)}, "")
	if err != nil {
		return nil, msg.Errorf("the line cannot be parsed: %w", err)
	}
	s := &script{line: line}
	s.checkComments(parsed)
	s.list(parsed.Stmts, dirs{dir})
	return s, s.err
}

// shallowReader stops the parser, which has no limit of its own, before deep
// nesting exhausts the stack. The exact limit is applied to the tree.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	if runtime.Callers(maxDepth*32, frame[:]) > 0 {
		return 0, msg.Errorf("nested more than %d deep", maxDepth)
	}
	return r.Reader.Read(p)
}

// checkComments refuses a comment where the parser and a shell could disagree
// on what it hides: one that touches a word, or that ends in a backslash.
func (s *script) checkComments(parsed *syntax.File) {
	if !strings.Contains(s.line, "#") {
		return
	}
	syntax.Walk(parsed, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok {
			before := s.line[:min(int(comment.Pos().Offset()), len(s.line))]
			touches := before != "" && !strings.ContainsAny(before[len(before)-1:], " \t\n;") || strings.HasSuffix(before, "\\\n")
			if touches || strings.HasSuffix(strings.TrimSuffix(comment.Text, "\n"), `\`) {
				s.unresolved(node)
			}
		}
		return true
	})
}

func (s *script) source(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(s.line))
	return s.line[min(int(node.Pos().Offset()), end):end]
}

func (s *script) refuse(why msg.Text, node syntax.Node) {
	if s.err == nil {
		s.err = msg.Errorf("%s: %s", why, brief(s.source(node)))
	}
}

func (s *script) unresolved(node syntax.Node) {
	s.refuse(msg.Text("this cannot be resolved without running it"), node)
}

func (s *script) assignment(node syntax.Node) {
	s.refuse(msg.Text("an assignment can change what a command does"), node)
}

// nest counts one level of nesting until the returned function is called.
func (s *script) nest() func() {
	if s.depth++; s.depth > maxDepth && s.err == nil {
		s.err = msg.Errorf("nested more than %d deep", maxDepth)
	}
	return func() { s.depth-- }
}

func (s *script) list(stmts []*syntax.Stmt, in dirs) exits {
	defer s.nest()()
	out := exits{in, nil}
	for _, stmt := range stmts {
		out = s.statement(stmt, out.either())
	}
	return out
}

func (s *script) statement(stmt *syntax.Stmt, in dirs) exits {
	if s.err != nil {
		return exits{in, in}
	}
	for _, redirect := range stmt.Redirs {
		s.redirection(stmt, redirect, in)
	}
	out := s.compound(stmt.Cmd, in)
	if len(stmt.Redirs) > 0 {
		out.failed = out.failed.or(in)
	}
	switch {
	case stmt.Background:
		// zsh puts only the last pipeline of a list in the background.
		return exits{in.or(out.either()), in}
	case stmt.Negated:
		return exits{out.failed, out.passed}
	}
	return out
}

func (s *script) compound(node syntax.Command, in dirs) exits {
	switch node := node.(type) {
	case nil:
	case *syntax.CallExpr:
		return s.call(node, in)
	case *syntax.BinaryCmd:
		return s.binary(node, in)
	case *syntax.Block:
		return s.list(node.Stmts, in)
	case *syntax.Subshell:
		s.list(node.Stmts, in)
	case *syntax.IfClause:
		return s.branch(node, in)
	case *syntax.WhileClause:
		// A loop that changes directory can end anywhere.
		after := s.list(slices.Concat(node.Cond, node.Do), in).either()
		if !slices.Equal(in.or(after), in.or(nil)) {
			s.unresolved(node)
		}
	case *syntax.TimeClause:
		if node.Stmt != nil {
			out := s.list([]*syntax.Stmt{node.Stmt}, in)
			return exits{in.or(out.passed), in.or(out.failed)}
		}
	case *syntax.DeclClause, *syntax.LetClause, *syntax.ForClause:
		s.assignment(node)
	case *syntax.FuncDecl:
		s.refuse(msg.Text("a function can stand in for a listed command"), node)
	default:
		s.unresolved(node)
	}
	return exits{in, in}
}

func (s *script) binary(node *syntax.BinaryCmd, in dirs) exits {
	left := s.statement(node.X, in)
	switch node.Op {
	case syntax.AndStmt:
		right := s.statement(node.Y, left.passed)
		return exits{right.passed, left.failed.or(right.failed)}
	case syntax.OrStmt:
		right := s.statement(node.Y, left.failed)
		return exits{left.passed.or(right.passed), right.failed}
	}
	// zsh runs the last command of a pipeline in the shell itself.
	out := in.or(s.statement(node.Y, in).either())
	return exits{out, out}
}

func (s *script) branch(node *syntax.IfClause, in dirs) exits {
	condition := s.list(node.Cond, in)
	out := s.list(node.Then, condition.passed).either()
	if node.Else != nil {
		out = out.or(s.branch(node.Else, condition.failed).either())
	} else {
		out = out.or(condition.failed)
	}
	return exits{out, out}
}

func (s *script) call(node *syntax.CallExpr, in dirs) exits {
	if len(node.Assigns) > 0 {
		s.assignment(node.Assigns[0])
		return exits{in, in}
	}
	cmd := command{source: s.source(node)}
	for _, word := range node.Args {
		text, known := s.word(word, in)
		if cmd.more = cmd.more || !known; !cmd.more {
			cmd.words = append(cmd.words, text)
		}
	}
	if len(cmd.words) == 0 {
		s.unresolved(node)
		return exits{in, in}
	}
	switch cmd.words[0] {
	case "cd":
		return s.changeDir(node, cmd, in)
	case "pushd", "popd", "chdir", "eval", "source", ".", "builtin", "command":
		in = in.or(dirs{""})
	case "printf":
		if len(cmd.words) == 1 && cmd.more || len(cmd.words) > 1 && strings.HasPrefix(cmd.words[1], "-v") {
			s.assignment(node)
		}
	case "test", "[":
		// -v evaluates a subscript in its operand, substitutions and all.
		if slices.Contains(cmd.words, "-v") {
			s.unresolved(node)
		}
	}
	s.commands = append(s.commands, cmd)
	return exits{in, in}
}

func (s *script) changeDir(node syntax.Node, cmd command, in dirs) exits {
	words := cmd.words[1:]
	if len(words) == 2 && words[0] == "--" {
		words = words[1:]
	}
	if cmd.more || len(words) != 1 || words[0] == "" || len(words[0]) > maxPath || strings.ContainsAny(words[0][:1], "-+") {
		s.unresolved(node)
		return exits{in, in}
	}
	target := words[0]
	first, _, _ := strings.Cut(target, "/")
	searched := os.Getenv("CDPATH") != "" && first != "" && first != "." && first != ".."
	var out exits
	for _, dir := range in {
		physical, err := resolve("/", join(dir, target))
		if err != nil || searched || len(dir) > maxPath || dir == "" && first != "" {
			out = exits{out.passed.or(dirs{""}), out.failed.or(dirs{dir})}
			continue
		}
		// Shells fold ".." first, and some then fall back on the kernel's way.
		logical := filepath.Clean(join(dir, target))
		out.passed = out.passed.or(dirs{logical, physical})
		// An earlier command may have removed what is there now.
		if len(s.commands) > 0 || !canEnter(logical) || !canEnter(join(dir, target)) {
			out.failed = out.failed.or(dirs{dir})
		}
	}
	return out
}

func canEnter(dir string) bool {
	_, err := os.Stat(dir + "/.")
	return err == nil
}

func (s *script) redirection(stmt *syntax.Stmt, r *syntax.Redirect, in dirs) {
	if r.N != nil && strings.HasPrefix(r.N.Value, "{") {
		s.assignment(r)
	}
	target, known := s.word(r.Word, in)
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		s.hereDocument(r, in)
		return
	case syntax.WordHdoc:
		return
	case syntax.RdrIn, syntax.DplIn:
		if !known || strings.HasPrefix(target, "/dev/tcp/") || strings.HasPrefix(target, "/dev/udp/") {
			s.unresolved(r)
		}
		return
	case syntax.DplOut:
		if known && (target == "-" || target != "" && strings.Trim(target, "0123456789") == "") {
			return
		}
		// bash expands the name after >& a second time.
		known = known && !strings.ContainsAny(target, "$`*?[{~<>\\'\"")
	case syntax.RdrAll, syntax.AppAll:
		// To a POSIX shell, what follows "&>file" is a new command.
		known = known && (stmt.Cmd == nil || stmt.Cmd.End().Offset() <= r.Pos().Offset())
	}
	// zsh reads ">!" as one operator.
	if !known || target == "" || target[0] == '!' || slices.Contains(in, "") && !filepath.IsAbs(target) {
		s.unresolved(r)
		return
	}
	switch target {
	case "/dev/null", "/dev/stdout", "/dev/stderr":
		return
	}
	for _, dir := range in {
		s.writes = append(s.writes, join(dir, target))
	}
}

func (s *script) hereDocument(r *syntax.Redirect, in dirs) {
	if r.Hdoc == nil {
		return
	}
	// Shells differ on whether a continued line can end the document.
	if !strings.ContainsAny(s.source(r.Word), `'"\`) && strings.Contains(s.source(r), "\\\n") {
		s.unresolved(r)
	}
	s.word(r.Hdoc, in)
}

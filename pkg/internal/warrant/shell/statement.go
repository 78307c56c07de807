package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

func (r *reader) list(stmts []*syntax.Stmt, in state) exits {
	r.depth++
	defer func() { r.depth-- }()
	out := exits{passed: in}
	for _, stmt := range stmts {
		out = r.statement(stmt, out.either())
	}
	return out
}

func (r *reader) statement(stmt *syntax.Stmt, in state) exits {
	if !r.step() {
		return exits{in, in}
	}
	if len(in.dirs) == 0 {
		// What is never reached must still be admitted.
		in = in.in(r.place.Dir)
	}
	inner := in
	for _, redirect := range stmt.Redirs {
		for _, dir := range in.dirs {
			r.redirection(stmt, redirect, in.in(dir))
		}
		if isInput(redirect) {
			inner.piped, inner.input = false, nil
		}
	}
	out := r.compound(stmt.Cmd, inner)
	out.passed.input, out.failed.input = in.input, in.input
	out.passed.piped, out.failed.piped = in.piped, in.piped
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

func (r *reader) compound(node syntax.Command, in state) exits {
	switch node := node.(type) {
	case nil:
	case *syntax.CallExpr:
		var out exits
		delete(r.printed, node)
		for _, dir := range in.dirs {
			out = out.or(r.simple(node, in.in(dir)))
		}
		return out
	case *syntax.BinaryCmd:
		return r.binary(node, in)
	case *syntax.Block:
		return r.list(node.Stmts, in)
	case *syntax.Subshell:
		r.list(node.Stmts, in)
	case *syntax.IfClause:
		return r.branch(node, in)
	case *syntax.WhileClause:
		return r.repeat(node, in, func(at state) state {
			condition := r.list(node.Cond, at)
			entered := condition.passed
			if node.Until {
				entered = condition.failed
			}
			return condition.either().or(r.list(node.Do, entered).either())
		})
	case *syntax.TimeClause:
		if node.Stmt != nil {
			return r.list([]*syntax.Stmt{node.Stmt}, in).or(exits{in, in})
		}
	case *syntax.FuncDecl:
		r.refuse(msg.Text("a function can stand in for a listed command"), r.source(node))
		r.list([]*syntax.Stmt{node.Body}, in)
	default:
		out := r.keyword(node, in)
		return exits{out, out}
	}
	return exits{in, in}
}

// keyword follows the constructs that only a deep reading admits.
func (r *reader) keyword(node syntax.Command, in state) state {
	if r.deep {
		switch node := node.(type) {
		case *syntax.DeclClause:
			return r.declare(node, in)
		case *syntax.ForClause:
			return r.forEach(node, in)
		case *syntax.CaseClause:
			return r.choose(node, in)
		case *syntax.TestClause:
			r.test(node.X, in, false)
			return in
		}
	}
	switch node.(type) {
	case *syntax.DeclClause, *syntax.LetClause, *syntax.ForClause:
		r.assignment(r.source(node))
	default:
		r.unresolved(r.source(node))
	}
	return in
}

func (r *reader) binary(node *syntax.BinaryCmd, in state) exits {
	left := r.statement(node.X, in)
	switch node.Op {
	case syntax.AndStmt:
		right := r.statement(node.Y, left.passed)
		return exits{right.passed, left.failed.or(right.failed)}
	case syntax.OrStmt:
		right := r.statement(node.Y, left.failed)
		return exits{left.passed.or(right.passed), right.failed}
	}
	piped := in
	piped.piped, piped.input = true, r.printedBy(node.X)
	if node.Op == syntax.PipeAll {
		piped.input = nil
	}
	// zsh runs the last command of a pipeline in the shell itself.
	out := in.or(r.statement(node.Y, piped).either())
	return exits{out, out}
}

func (r *reader) branch(node *syntax.IfClause, in state) exits {
	condition := r.list(node.Cond, in)
	out := r.list(node.Then, condition.passed).either()
	if node.Else != nil {
		out = out.or(r.branch(node.Else, condition.failed).either())
	} else {
		out = out.or(condition.failed)
	}
	return exits{out, out}
}

// repeat follows a loop's body until another round could show nothing new.
func (r *reader) repeat(node syntax.Node, in state, round func(state) state) exits {
	for {
		before := r.past
		out := in.or(round(in)).or(r.jumps)
		if !slices.Equal(out.dirs, in.dirs) {
			// A loop that changes directory can end anywhere.
			r.unresolved(r.source(node))
			return exits{out, out}
		}
		if len(out.vars) == len(in.vars) && r.past == before {
			return exits{out, out}
		}
		in = out
	}
}

// forEach follows a loop over words once for each of them.
func (r *reader) forEach(node *syntax.ForClause, in state) state {
	loop, ok := node.Loop.(*syntax.WordIter)
	if !ok || node.Select || !loop.InPos.IsValid() {
		r.unresolved(r.source(node))
		r.list(node.Do, in)
		return in
	}
	r.checkName(loop.Name.Value, r.source(loop))
	items := r.words(loop.Items, in)
	if len(items) == 0 {
		items = []arg{{kind: unknown}}
	}
	out := in
	for _, item := range items {
		round := func(at state) state { return r.list(node.Do, at.with(loop.Name.Value, item)).either() }
		if item.known() {
			in = round(in).or(r.jumps)
		} else {
			in = r.repeat(node, in, round).either()
		}
		out = out.or(in)
	}
	return out
}

func (r *reader) choose(node *syntax.CaseClause, in state) state {
	r.word(node.Word, in)
	for _, item := range node.Items {
		for _, pattern := range item.Patterns {
			r.word(pattern, in)
		}
		// An item may fall through to the next.
		in = in.or(r.list(item.Stmts, in).either())
	}
	return in
}

// test follows [[ ]], where -v and the numeric comparisons evaluate their
// operands as code.
func (r *reader) test(expr syntax.TestExpr, in state, numeric bool) {
	switch expr := expr.(type) {
	case *syntax.Word:
		if value := r.word(expr, in); numeric && !value.isNumber() {
			r.unresolved(r.source(expr))
		}
	case *syntax.ParenTest:
		r.test(expr.X, in, false)
	case *syntax.UnaryTest:
		r.test(expr.X, in, expr.Op == syntax.TsVarSet || expr.Op == syntax.TsRefVar)
	case *syntax.BinaryTest:
		numeric = among("-eq -ne -lt -le -gt -ge", expr.Op.String())
		r.test(expr.X, in, numeric)
		r.test(expr.Y, in, numeric)
	}
}

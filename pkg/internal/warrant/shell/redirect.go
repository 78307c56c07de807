package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func isInput(redirect *syntax.Redirect) bool {
	return strings.HasPrefix(redirect.Op.String(), "<") || (redirect.N != nil && redirect.N.Value == "0")
}

func isDevice(path string) bool { return among("/dev/null /dev/stdin /dev/stdout /dev/stderr", path) }

func (r *reader) redirection(stmt *syntax.Stmt, redirect *syntax.Redirect, in state) {
	source := r.source(redirect)
	if redirect.N != nil && strings.HasPrefix(redirect.N.Value, "{") {
		r.assignment(source)
	}
	if redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc {
		r.hereDocument(redirect, in)
		return
	}
	word := r.word(redirect.Word, in)
	target, known := word.text, word.known() && !word.expands
	duplicates := known && (target == "-" || word.isNumber())
	access := Writes
	switch redirect.Op {
	case syntax.WordHdoc:
		return
	case syntax.RdrIn, syntax.DplIn:
		access = Reads
		known = known && !strings.HasPrefix(target, "/dev/tcp/") && !strings.HasPrefix(target, "/dev/udp/")
		if known && (!r.deep || redirect.Op == syntax.DplIn) {
			return
		}
		if word.kind == listed {
			r.effect(Effect{Access: Reads, Source: source}, word.arg, in.dir())
			return
		}
	case syntax.DplOut:
		if duplicates {
			return
		}
		// bash expands the name after >& a second time.
		known = known && !strings.ContainsAny(target, "$`*?[{~<>\\'\"")
	case syntax.RdrAll, syntax.AppAll:
		// To a POSIX shell, what follows "&>file" is a new command.
		known = known && (stmt.Cmd == nil || stmt.Cmd.End().Offset() <= redirect.Pos().Offset())
	}
	// zsh reads ">!" as one operator.
	if !known || target == "" || target[0] == '!' {
		r.unresolved(source)
		return
	}
	r.effect(Effect{Access: access, Redirection: true, Source: source}, word.arg, in.dir())
}

// effect notes that a command uses the file that an argument names.
func (r *reader) effect(e Effect, file arg, dir string) {
	if file.known() && (file.text == "" || isDevice(file.text)) {
		return
	}
	if file.kind == listed && e.Reach == Entry {
		// A name from a list may be anything beneath where the list starts.
		e.Reach = Whole
	}
	if file.known() || file.kind == listed {
		e.Path = join(dir, file.text)
	}
	switch {
	case e.Path == "" && e.Access == Mentions:
	case e.Path == "" && e.Access == Writes:
		r.unresolved(e.Source)
	default:
		r.wrote = r.wrote || e.Access == Writes
		r.madeOddName = r.madeOddName || (e.Access == Writes && isOddName(file.text))
		r.Effects = append(r.Effects, e)
	}
}

func isOddName(path string) bool {
	return strings.ContainsAny(path, " \t\n'\"\\") || strings.Contains("/"+path, "/-")
}

func (r *reader) hereDocument(redirect *syntax.Redirect, in state) {
	r.word(redirect.Word, in)
	if redirect.Hdoc == nil {
		return
	}
	if delimiter := r.source(redirect.Word); !strings.ContainsAny(delimiter, `'"\`) {
		rest, _, _ := strings.Cut(r.line[min(int(redirect.End().Offset()), len(r.line)):], "\n")
		if continuesAmbiguously(r.source(redirect)+rest, delimiter) {
			r.unresolved(r.source(redirect))
		}
	}
	r.parts(&spelling{}, redirect.Hdoc.Parts, true, in)
}

// continuesAmbiguously reports whether shells could differ over a continued
// line of a here-document: whether it ends the document, or starts an expansion.
func continuesAmbiguously(document, delimiter string) bool {
	joined, continued := "", false
	for line := range strings.SplitSeq(document, "\n") {
		piece, continues := strings.CutSuffix(strings.TrimLeft(line, "\t"), `\`)
		if !continued {
			joined = ""
		}
		joined = joined[:min(len(joined), len(delimiter)+1)] + piece
		if (continued || continues) && (piece == delimiter || strings.HasSuffix(piece, "$")) {
			return true
		}
		if continued && joined == delimiter {
			return true
		}
		continued = continues
	}
	return false
}

package msg

import (
	"errors"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
)

const (
	module  = "github.com/git-tenon/git-tenon"
	msgPath = module + "/pkg/internal/msg"
)

// message is an English text that the source hands to this package.
type message struct {
	text  string
	place token.Position
}

// source is the module's non-test code, with the types that it declares itself.
// Other modules and the standard library stay unresolved, which keeps it quick.
type source struct {
	fset     *token.FileSet
	files    map[string][]*ast.File
	packages map[string]*types.Package
	info     *types.Info
	// forwarded holds the parameters that end up in T.
	forwarded map[types.Object]bool
	// functions holds the signature of each variable that is given a function literal.
	functions map[types.Object]*types.Signature
}

func loadSource(t *testing.T, root fs.FS) *source {
	t.Helper()
	s := &source{
		fset: token.NewFileSet(), files: map[string][]*ast.File{}, packages: map[string]*types.Package{},
		forwarded: map[types.Object]bool{}, functions: map[types.Object]*types.Signature{},
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		},
	}
	err := fs.WalkDir(root, "pkg", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
			return err
		}
		text, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(s.fset, name, text, parser.SkipObjectResolution)
		dir := path.Join(module, path.Dir(name))
		s.files[dir] = append(s.files[dir], file)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for dir := range s.files {
		_, _ = s.Import(dir)
	}
	s.findWrappers()
	return s
}

// Import checks one of the module's packages.
func (s *source) Import(dir string) (*types.Package, error) {
	if s.files[dir] == nil {
		return nil, errors.ErrUnsupported
	}
	if s.packages[dir] == nil {
		config := types.Config{Importer: s, Error: func(error) {}}
		s.packages[dir], _ = config.Check(dir, s.fset, s.files[dir], s.info)
	}
	return s.packages[dir], nil
}

func (s *source) walk(visit func(ast.Node)) {
	for _, dir := range slices.Sorted(maps.Keys(s.files)) {
		for _, file := range s.files[dir] {
			for node := range ast.Preorder(file) {
				visit(node)
			}
		}
	}
}

// object returns what a name, qualified or not, stands for.
func (s *source) object(expr ast.Expr) types.Object {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return s.info.ObjectOf(expr)
	case *ast.SelectorExpr:
		return s.info.ObjectOf(expr.Sel)
	}
	return nil
}

// findWrappers starts from T's parameter and adds each parameter that is passed
// on to a known one, until there are no more.
func (s *source) findWrappers() {
	s.forwarded[s.packages[msgPath].Scope().Lookup("T").(*types.Func).Signature().Params().At(0)] = true
	var calls []*ast.CallExpr
	s.walk(func(node ast.Node) {
		switch node := node.(type) {
		case *ast.CallExpr:
			calls = append(calls, node)
		case *ast.AssignStmt:
			for i, value := range node.Rhs {
				if signature, ok := s.info.TypeOf(value).(*types.Signature); ok {
					s.functions[s.object(node.Lhs[i])] = signature
				}
			}
		}
	})
	for known := 0; known != len(s.forwarded); {
		known = len(s.forwarded)
		for _, call := range calls {
			for _, format := range s.formats(call) {
				if v, ok := s.object(format).(*types.Var); ok && v.Kind() == types.ParamVar {
					s.forwarded[v] = true
				}
			}
		}
	}
}

// formats returns the arguments of a call that get translated.
func (s *source) formats(call *ast.CallExpr) []ast.Expr {
	callee := s.object(call.Fun)
	if callee == nil {
		return nil
	}
	signature, _ := callee.Type().Underlying().(*types.Signature)
	if assigned := s.functions[callee]; assigned != nil {
		signature = assigned
	}
	var formats []ast.Expr
	for i, arg := range call.Args {
		if signature != nil && i < signature.Params().Len() && s.forwarded[signature.Params().At(i).Origin()] {
			formats = append(formats, arg)
		}
	}
	return formats
}

// messages returns every message once, in source order, and the places where a
// text is translated that cannot be known here.
func (s *source) messages() (found []message, unknown []token.Position) {
	text := s.packages[msgPath].Scope().Lookup("Text").Type()
	seen := map[string]bool{}
	add := func(expr ast.Expr) bool {
		value := s.info.Types[expr].Value
		if value == nil || value.Kind() != constant.String {
			return false
		}
		if english := constant.StringVal(value); !seen[english] {
			seen[english] = true
			found = append(found, message{english, s.fset.Position(expr.Pos())})
		}
		return true
	}
	operands := map[ast.Node]bool{}
	s.walk(func(node ast.Node) {
		if expr, ok := node.(ast.Expr); ok && s.info.Types[expr].Type == text && !operands[expr] {
			add(expr)
		}
		switch node := node.(type) {
		case *ast.BinaryExpr:
			operands[node.X], operands[node.Y] = true, true
		case *ast.CallExpr:
			formats := s.formats(node)
			if to := s.info.Types[node.Fun]; to.IsType() && to.Type == text {
				formats = node.Args
			}
			for _, format := range formats {
				if !add(format) && !s.forwarded[s.object(format)] && !s.converts(format, text) {
					unknown = append(unknown, s.fset.Position(format.Pos()))
				}
			}
		}
	})
	return found, unknown
}

// converts reports whether expr is string(x) for an x of the given type.
func (s *source) converts(expr ast.Expr, from types.Type) bool {
	call, ok := expr.(*ast.CallExpr)
	return ok && len(call.Args) == 1 && s.info.Types[call.Fun].IsType() && s.info.TypeOf(call.Args[0]) == from
}

package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// hazards reports all that would be wrong in the rules. A diagnostic's category is its kind.
var hazards = &analysis.Analyzer{
	Name:     "hazards",
	Doc:      "report what gives other results on another machine, or a second time",
	Requires: []*analysis.Analyzer{inspect.Analyzer},
	Run: func(pass *analysis.Pass) (any, error) {
		files := pass.ResultOf[inspect.Analyzer].(*inspector.Inspector)
		for at := range files.Root().Preorder((*ast.RangeStmt)(nil), (*ast.GoStmt)(nil), (*ast.SelectStmt)(nil), (*ast.Ident)(nil)) {
			if node, kind, what := (judge{pass.TypesInfo}).hazard(at); kind != "" {
				pass.Report(analysis.Diagnostic{Pos: node.Pos(), Category: string(kind), Message: what})
			}
		}
		return nil, nil
	},
}

type judge struct{ *types.Info }

func (j judge) hazard(at inspector.Cursor) (_ ast.Node, _ kind, what string) {
	switch node := at.Node().(type) {
	case *ast.GoStmt:
		return node, concurrency, "a goroutine runs in another order each time"
	case *ast.SelectStmt:
		return node, concurrency, "select picks at random"
	case *ast.RangeStmt:
		if isMap(j.TypeOf(node.X)) && node.Key != nil && !j.onlyCollectsToSort(at) {
			return node, mapOrder, "this ranges over a map, in a random order"
		}
	case *ast.Ident:
		return j.use(at, j.Uses[node])
	}
	return nil, "", ""
}

// isMap is also true of a type parameter that stands for maps.
func isMap(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Map:
		return true
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(t.EmbeddedTypes()), isMap)
	case *types.Union:
		return isMap(t.Term(0).Type())
	}
	return false
}

func (j judge) use(at inspector.Cursor, used types.Object) (_ ast.Node, _ kind, what string) {
	if selector, ok := at.Parent().Node().(*ast.SelectorExpr); ok && selector.Sel == at.Node() {
		at = at.Parent()
	}
	switch used := used.(type) {
	case *types.Builtin:
		if used.Name() == "print" || used.Name() == "println" {
			return at.Node(), inputOutput, used.Name() + " does I/O"
		}
	case *types.Var:
		switch {
		case used.Kind() != types.PackageVar:
		case used.Pkg().Path() == "os" && !types.IsInterface(used.Type()):
			return at.Node(), inputOutput, "os." + used.Name() + " is for I/O"
		case strings.HasSuffix(used.Pkg().Path(), "/hindsight/wasm/files"):
			return at.Node(), inputOutput, "files.FS may differ from player to player"
		}
	case *types.Func:
		if kind, what := libraryHazard(used); kind != "" && (kind != mapOrder || !j.isSortedAtOnce(at.Parent())) {
			return at.Node(), kind, what
		}
	}
	return nil, "", ""
}

// isSortedAtOnce recognises the inner call of slices.Sorted(maps.Keys(m)), and that of
// keys := slices.Collect(maps.Keys(m)) before a sort.
func (j judge) isSortedAtOnce(call inspector.Cursor) bool {
	outer, ok := call.Parent().Node().(*ast.CallExpr)
	if !ok {
		return false
	}
	statement := call.Parent().Parent()
	assignment, isAssigned := statement.Node().(*ast.AssignStmt)
	return j.sorts(outer) || isAssigned && j.isSortedNext(statement, assignment.Lhs[0])
}

// onlyCollectsToSort recognises a loop that does nothing but append to a slice, before a sort of that.
func (j judge) onlyCollectsToSort(loop inspector.Cursor) bool {
	body := loop.Node().(*ast.RangeStmt).Body.List
	if len(body) != 1 {
		return false
	}
	assignment, ok := body[0].(*ast.AssignStmt)
	if !ok || len(assignment.Rhs) != 1 {
		return false
	}
	call, ok := assignment.Rhs[0].(*ast.CallExpr)
	return ok && types.ExprString(call.Fun) == "append" && j.isSortedNext(loop, assignment.Lhs[0])
}

func (j judge) isSortedNext(statement inspector.Cursor, slice ast.Expr) bool {
	next, ok := statement.NextSibling()
	if !ok {
		return false
	}
	expression, ok := next.Node().(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, ok := expression.X.(*ast.CallExpr)
	return ok && j.sorts(call) && types.ExprString(call.Args[0]) == types.ExprString(slice)
}

func (j judge) sorts(call *ast.CallExpr) bool {
	return sorters.MatchString(qualifiedName(typeutil.Callee(j.Info, call)))
}

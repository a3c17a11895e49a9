package vet

import (
	"cmp"
	"go/types"
	"iter"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/callgraph"
	"golang.org/x/tools/go/callgraph/cha"
	"golang.org/x/tools/go/callgraph/vta"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"
)

// program is a game's functions, and which of them each call may lead to.
type program struct {
	// all is in the order of the source.
	all     []*ssa.Function
	callees map[ssa.CallInstruction][]*ssa.Function
	// source has the packages that are not libraries.
	source map[*types.Package]*packages.Package
}

func buildProgram(loaded []*packages.Package) *program {
	built, _ := ssautil.Packages(loaded, ssa.InstantiateGenerics)
	built.Build()
	all := ssautil.AllFunctions(built)
	p := &program{all: slices.SortedFunc(maps.Keys(all), bySource), source: map[*types.Package]*packages.Package{}}
	for _, pkg := range loaded {
		p.source[pkg.Types] = pkg
	}
	// VTA follows each value to where it is called. It loses one that passes through a library, such as
	// an element of a container/list. Then any method that fits counts.
	fitting := cha.CallGraph(built)
	p.callees = calleesBySite(vta.CallGraph(all, fitting))
	for site, callees := range calleesBySite(fitting) {
		if site.Common().IsInvoke() && p.callees[site] == nil {
			p.callees[site] = slices.DeleteFunc(callees, func(f *ssa.Function) bool { return f.Object() == nil || p.source[f.Object().Pkg()] == nil })
		}
	}
	return p
}

func bySource(a, b *ssa.Function) int {
	at, bt := a.Prog.Fset.Position(a.Pos()), b.Prog.Fset.Position(b.Pos())
	return cmp.Or(cmp.Compare(at.Filename, bt.Filename), cmp.Compare(at.Offset, bt.Offset), cmp.Compare(a.String(), b.String()))
}

func instructions(functions ...*ssa.Function) iter.Seq[ssa.Instruction] {
	return func(yield func(ssa.Instruction) bool) {
		for _, f := range functions {
			for _, block := range f.Blocks {
				for _, instruction := range block.Instrs {
					if !yield(instruction) {
						return
					}
				}
			}
		}
	}
}

func calleesBySite(graph *callgraph.Graph) map[ssa.CallInstruction][]*ssa.Function {
	callees := map[ssa.CallInstruction][]*ssa.Function{}
	for _, node := range graph.Nodes {
		for _, edge := range node.Out {
			callees[edge.Site] = append(callees[edge.Site], edge.Callee.Func)
		}
	}
	for _, list := range callees {
		slices.SortFunc(list, bySource)
	}
	return callees
}

// An entry is a function that something outside the game's source calls, and the name that it has there.
type entry struct {
	*ssa.Function
	role string
}

// rules returns the functions that run inside the simulation.
func (p *program) rules() []entry {
	return p.storedIn(hindsight+"/netcode.Game[", "Step", "Start", "Computer", "Restore")
}

// startUp returns main, and what comes before it.
func (p *program) startUp() (entries []entry) {
	for _, f := range p.all {
		if f.Pkg != nil && f.Pkg.Pkg.Name() == "main" && (f == f.Pkg.Func("init") || f == f.Pkg.Func("main")) {
			entries = append(entries, entry{f, "start-up"})
		}
	}
	return entries
}

// besideRules returns what runs on one machine alone, while a match is played.
func (p *program) besideRules(startUp *reach) []entry {
	entries := slices.Concat(
		p.storedIn(hindsight+"/wasm/play.Options[", "Draw", "Read", "ReadControls", "Mix", "Sounds", "SetVolume"),
		p.storedIn(hindsight+"/netcode.SessionConfig[", "Read", "Send"), p.storedIn(hindsight+"/netcode.Game[", "Predict", "Think", "ToMove"),
		p.storedIn(hindsight+"/wasm/play.Screens", "Home", "Lobby", "Results"), p.storedIn(hindsight+"/netcode.Progress", "Upgrade"))
	for instruction := range instructions(startUp.functions...) {
		call, ok := instruction.(ssa.CallInstruction)
		if !ok {
			continue
		}
		_, isGo := call.(*ssa.Go)
		for _, callee := range p.callees[call] {
			if isGo {
				entries = append(entries, entry{callee, "a goroutine"})
			}
			for _, arg := range call.Common().Args {
				if f := functionOf(arg); f != nil && callLater.MatchString(qualifiedName(callee.Object())) {
					entries = append(entries, entry{f, "a callback"})
				}
			}
		}
	}
	return entries
}

// storedIn finds each function that is stored in some fields of a type. Where that is worked out at run
// time, every function of its signature counts.
func (p *program) storedIn(typePrefix string, fields ...string) (entries []entry) {
	for instruction := range instructions(p.all...) {
		store, ok := instruction.(*ssa.Store)
		if !ok {
			continue
		}
		field := fieldOf(store.Addr, typePrefix)
		if !slices.Contains(fields, field) {
			continue
		}
		given := functionOf(store.Val)
		for _, f := range p.all {
			if f == given || given == nil && f.Signature.Recv() == nil && types.Identical(f.Signature, store.Val.Type().Underlying()) {
				entries = append(entries, entry{f, field})
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return slices.Index(fields, a.role) - slices.Index(fields, b.role) })
	return entries
}

// fieldOf returns the name of the field that an address is of, if that is in a type of such a name.
func fieldOf(address ssa.Value, typePrefix string) string {
	field, ok := address.(*ssa.FieldAddr)
	if !ok {
		return ""
	}
	pointer, ok := field.X.Type().Underlying().(*types.Pointer)
	if !ok || !strings.HasPrefix(types.Unalias(pointer.Elem()).String(), typePrefix) {
		return ""
	}
	return pointer.Elem().Underlying().(*types.Struct).Field(field.Field).Name()
}

func functionOf(v ssa.Value) *ssa.Function {
	switch v := v.(type) {
	case *ssa.Function:
		return v
	case *ssa.MakeClosure:
		return functionOf(v.Fn)
	case *ssa.ChangeType:
		return functionOf(v.X)
	}
	return nil
}

// objectOf returns the declared function that a function is, or lies in. It is nil in a variable's initial value.
func objectOf(f *ssa.Function) types.Object {
	for f.Parent() != nil {
		f = f.Parent()
	}
	return f.Object()
}

// otherModule returns the path of a function's module, unless that is the game's own.
func (p *program) otherModule(f *ssa.Function) string {
	var pkg *packages.Package
	if object := objectOf(f); object != nil {
		pkg = p.source[object.Pkg()]
	} else if f.Pkg != nil {
		pkg = p.source[f.Pkg.Pkg]
	}
	if pkg == nil || pkg.Module.Main {
		return ""
	}
	return pkg.Module.Path
}

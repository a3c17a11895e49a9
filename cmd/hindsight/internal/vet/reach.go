package vet

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
)

// reach is the functions that some entries can call.
//
// The call graph knows one set of callees for a call, whoever has led to it. So a helper that Step
// and Draw share seems to call what Draw passes it for Step too. A call through a value therefore
// counts only if these functions or the start-up have made that value.
type reach struct {
	*program
	// functions is in about the order of their distance from an entry.
	functions []*ssa.Function
	// A function is called at a site, or else has a role.
	site map[*ssa.Function]ssa.Instruction
	role map[*ssa.Function]string

	// startUp is nil in that of the start-up itself.
	startUp *reach
	// named has the functions that are used as values, and boxed the types that are put in interfaces.
	named map[*ssa.Function]bool
	boxed typeutil.Map
}

func (p *program) follow(entries []entry, startUp *reach) *reach {
	r := &reach{program: p, startUp: startUp, site: map[*ssa.Function]ssa.Instruction{}, role: map[*ssa.Function]string{}, named: map[*ssa.Function]bool{}}
	for _, e := range entries {
		if !r.has(e.Function) {
			r.functions, r.role[e.Function] = append(r.functions, e.Function), e.role
		}
	}
	for known := 0; known < len(r.functions)+len(r.named)+r.boxed.Len(); {
		known = len(r.functions) + len(r.named) + r.boxed.Len()
		for i := 0; i < len(r.functions); i++ { // Each adds more.
			for instruction := range instructions(r.functions[i]) {
				for _, to := range r.leadsTo(instruction) {
					if !r.has(to) && to.Blocks != nil {
						r.functions, r.site[to] = append(r.functions, to), instruction
					}
				}
			}
		}
	}
	return r
}

func (r *reach) has(f *ssa.Function) bool { return r.site[f] != nil || r.role[f] != "" }

// leadsTo returns what an instruction calls, and what it lets a library call: a function that it
// names, or the methods that it puts behind a library's interface. The start-up names the rules and
// Draw without calling them, so there that does not count.
func (r *reach) leadsTo(instruction ssa.Instruction) (to []*ssa.Function) {
	for _, operand := range instruction.Operands(nil) {
		if f, ok := (*operand).(*ssa.Function); ok {
			if r.named[f] = true; r.startUp != nil {
				to = append(to, f)
			}
		}
	}
	switch instruction := instruction.(type) {
	case ssa.CallInstruction:
		to = append(to, r.calls(instruction)...)
	case *ssa.MakeInterface:
		r.boxed.Set(instruction.X.Type(), true)
		if named, ok := types.Unalias(instruction.Type()).(*types.Named); ok && r.source[named.Obj().Pkg()] == nil {
			program := instruction.Parent().Prog
			for method := range named.Underlying().(*types.Interface).Methods() {
				if f := program.MethodValue(program.MethodSets.MethodSet(instruction.X.Type()).Lookup(method.Pkg(), method.Name())); f != nil {
					to = append(to, f)
				}
			}
		}
	}
	return to
}

// calls returns the callees that a call has when these functions make it.
func (r *reach) calls(site ssa.CallInstruction) []*ssa.Function {
	return slices.DeleteFunc(slices.Clone(r.callees[site]), func(f *ssa.Function) bool {
		return !r.makes(site, f) && (r.startUp == nil || !r.startUp.makes(site, f))
	})
}

// makes reports whether these functions make the value by which a call leads to a callee. A library may make any.
func (r *reach) makes(site ssa.CallInstruction, callee *ssa.Function) bool {
	if site.Common().IsInvoke() {
		return callee.Blocks == nil || r.boxed.At(callee.Signature.Recv().Type()) != nil
	}
	return r.named[callee]
}

// around returns the innermost of the functions that a position lies in, or nil.
func (r *reach) around(pos token.Pos) (in *ssa.Function) {
	for _, f := range r.functions {
		if s := f.Syntax(); s != nil && s.Pos() <= pos && pos < s.End() && (in == nil || s.Pos() > in.Syntax().Pos()) {
			in = f
		}
	}
	return in
}

// path returns a short way from an entry to a function, without the compiler's wrappers.
func (r *reach) path(to *ssa.Function) (names []string) {
	for f := to; ; f = r.site[f].Parent() {
		if f.Synthetic == "" || f.Origin() != nil {
			names = append(names, strings.TrimPrefix(nameOf(f), "main."))
		}
		if r.site[f] == nil {
			names = append(names, r.role[f])
			slices.Reverse(names)
			return names
		}
	}
}

// exit returns where that way last leaves the game's own module, or no position.
func (r *reach) exit(to *ssa.Function) token.Pos {
	for f := to; r.site[f] != nil; f = r.site[f].Parent() {
		if site := r.site[f]; site.Pos().IsValid() && r.otherModule(site.Parent()) == "" {
			return site.Pos()
		}
	}
	return token.NoPos
}

func nameOf(f *ssa.Function) string {
	if f.Object() == nil {
		return "func"
	}
	return shortName(f.Object())
}

// dynamicHazards returns the library's hazards that are called through a variable or an interface.
func (r *reach) dynamicHazards() (found []hazard) {
	for instruction := range instructions(r.functions...) {
		call, ok := instruction.(ssa.CallInstruction)
		if !ok || call.Common().StaticCallee() != nil || !call.Pos().IsValid() {
			continue
		}
		for _, callee := range r.calls(call) {
			if kind, what := libraryHazard(callee.Object()); kind != "" {
				found = append(found, hazard{kind, call.Pos(), what, call.Parent(), r})
			}
		}
	}
	return found
}

// browserFaults returns the calls that don't do in a browser what they do on a desktop.
func (r *reach) browserFaults() (found []hazard) {
	for instruction := range instructions(r.functions...) {
		call, ok := instruction.(ssa.CallInstruction)
		if !ok || !call.Pos().IsValid() {
			continue
		}
		for _, callee := range r.calls(call) {
			switch name := qualifiedName(callee.Object()); {
			case diskReaders.MatchString(name):
				found = append(found, hazard{disk, call.Pos(), shortName(callee.Object()) + " reads the disk, and a browser has none", call.Parent(), r})
			case textReaders.MatchString(name):
				found = append(found, hazard{text, call.Pos(), shortName(callee.Object()) + " misses the keys that are the page's shortcuts", call.Parent(), r})
			}
		}
	}
	return found
}

package vet

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// writes finds where some functions change a variable that outlives them: one of a package, or one that a
// closure captured elsewhere. The change may be made through a pointer, in another function.
type writes struct {
	*reach
	// changed has the parameters through which their function writes.
	changed map[*ssa.Parameter]bool
}

// A variable is an *ssa.Global, or a local one that was captured. If it is a struct, field may be 1 + the number of one.
type variable struct {
	ssa.Value
	field int
}

func (v variable) overlaps(other variable) bool {
	return v.Value == other.Value && (v.field == other.field || v.field == 0 || other.field == 0)
}

// A write is a change of a variable.
type write struct {
	variable
	name string
	by   ssa.Instruction
}

// findWrites passes over the functions that are waived, so that nobody who calls one is blamed.
func findWrites(r *reach, waivers []waiver) (found []write) {
	w := writes{r, map[*ssa.Parameter]bool{}}
	functions := slices.DeleteFunc(slices.Clone(r.functions), func(f *ssa.Function) bool {
		return slices.ContainsFunc(waivers, hazard{kind: global, in: f}.isWaivedBy)
	})
	for known := -1; known < len(w.changed); {
		known, found = len(w.changed), nil
		for instruction := range instructions(functions...) {
			for _, source := range w.sources(w.written(instruction)) {
				if parameter, ok := source.Value.(*ssa.Parameter); ok {
					w.changed[parameter] = true
				} else if v, name := r.outliving(source); name != "" {
					found = append(found, write{v, name, instruction})
				}
			}
		}
	}
	return found
}

// findSharing reports each change that the rules make to a variable outside the state, and each use of one that something beside them changes.
func findSharing(rules, beside *reach, waivers []waiver) (found []hazard) {
	own := findWrites(rules, waivers)
	for _, w := range own {
		found = append(found, hazard{global, cmp.Or(w.by.Pos(), w.by.Parent().Pos()), "this changes " + w.name + ", which does not roll back", w.by.Parent(), rules})
	}
	others := slices.DeleteFunc(findWrites(beside, waivers), func(w write) bool {
		return slices.ContainsFunc(own, func(mine write) bool { return mine.overlaps(w.variable) })
	})
	for instruction := range instructions(rules.functions...) {
		for _, operand := range instruction.Operands(nil) {
			v, name := rules.outliving(variable{*operand, fieldNumber(instruction)})
			if i := slices.IndexFunc(others, func(w write) bool { return w.overlaps(v) }); name != "" && i >= 0 {
				by := others[i].by
				what := fmt.Sprintf("this reads %s, which %s changes on one machine alone, at %s", name, beside.path(by.Parent())[0], shortPosition(by.Parent().Prog.Fset.Position(by.Pos())))
				found = append(found, hazard{global, cmp.Or(instruction.Pos(), instruction.Parent().Pos()), what, instruction.Parent(), rules})
			}
		}
	}
	return found
}

func fieldNumber(v any) int {
	if field, ok := v.(*ssa.FieldAddr); ok {
		return 1 + field.Field
	}
	return 0
}

// outliving returns the variable that a value is the address of, and describes it if it outlives these functions.
func (r *reach) outliving(v variable) (_ variable, name string) {
	switch address := v.Value.(type) {
	case *ssa.Global:
		if !isEmpty(address.Type().(*types.Pointer).Elem()) {
			return v, "the package variable " + address.Name()
		}
	case *ssa.FreeVar:
		closure := address.Parent()
		if maker := closure.Parent(); maker != nil && !r.has(maker) {
			return variable{bindingOf(address), v.field}, "the captured variable " + address.Name()
		} else if maker != nil {
			return r.outliving(variable{bindingOf(address), v.field})
		} else if r.role[closure] != "" {
			return v, "the method's receiver"
		}
	}
	return v, ""
}

// isEmpty reports whether a type has nothing that could change.
func isEmpty(t types.Type) bool {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.SizesFor("gc", "wasm").Sizeof(t) == 0
}

// bindingOf returns what a closure was given for a variable.
func bindingOf(v *ssa.FreeVar) ssa.Value {
	for instruction := range instructions(v.Parent().Parent()) {
		if made, ok := instruction.(*ssa.MakeClosure); ok && made.Fn == v.Parent() {
			return made.Bindings[slices.Index(v.Parent().FreeVars, v)]
		}
	}
	return v
}

// written returns the addresses, slices and maps that an instruction writes to.
func (w writes) written(instruction ssa.Instruction) (targets []ssa.Value) {
	switch instruction := instruction.(type) {
	case *ssa.Store:
		return []ssa.Value{instruction.Addr}
	case *ssa.MapUpdate:
		return []ssa.Value{instruction.Map}
	case ssa.CallInstruction:
		call := instruction.Common()
		args := call.Args
		if call.IsInvoke() {
			args = slices.Concat([]ssa.Value{call.Value}, args)
		}
		if builtin, ok := call.Value.(*ssa.Builtin); ok && slices.Contains([]string{"copy", "delete", "clear"}, builtin.Name()) {
			return args[:1]
		}
		for _, callee := range w.calls(instruction) {
			if name := qualifiedName(callee.Object()); len(args) > 0 && changers.MatchString(name) && !readers.MatchString(name) {
				targets = append(targets, args[0])
			}
			for i, parameter := range callee.Params {
				if w.changed[parameter] {
					targets = append(targets, args[i])
				}
			}
		}
	}
	return targets
}

// sources returns the variables and parameters that values lead into.
func (w writes) sources(values []ssa.Value) (found []variable) {
	var queue []variable
	add := func(field int, values ...ssa.Value) {
		for _, v := range values {
			if v != nil && !slices.Contains(queue, variable{v, field}) {
				queue = append(queue, variable{v, field})
			}
		}
	}
	add(0, values...)
	for i := 0; i < len(queue); i++ { //nolint:intrange // Each adds more.
		switch v := queue[i].Value.(type) {
		case *ssa.Global, *ssa.Parameter, *ssa.FreeVar:
			found = append(found, queue[i])
		case *ssa.Phi:
			add(0, v.Edges...)
		case *ssa.Call:
			add(0, returnedGlobals(v)...)
		default:
			add(fieldNumber(v), containerOf(v))
		}
	}
	return found
}

// containerOf returns what a value is a part, a view or the content of, or nil.
func containerOf(v ssa.Value) ssa.Value {
	switch v := v.(type) {
	case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Slice, *ssa.Field, *ssa.Index, *ssa.Lookup, *ssa.Extract, *ssa.Range, *ssa.Next,
		*ssa.ChangeType, *ssa.MakeInterface, *ssa.ChangeInterface, *ssa.TypeAssert:
		return *v.(ssa.Instruction).Operands(nil)[0]
	case *ssa.UnOp:
		if v.Op == token.MUL {
			return v.X
		}
	}
	return nil
}

// returnedGlobals sees through a function that hands out a package variable.
func returnedGlobals(call *ssa.Call) (globals []ssa.Value) {
	callee := call.Common().StaticCallee()
	if callee == nil {
		return nil
	}
	for instruction := range instructions(callee) {
		if returned, ok := instruction.(*ssa.Return); ok && len(returned.Results) == 1 {
			for v := returned.Results[0]; v != nil; v = containerOf(v) {
				if _, ok := v.(*ssa.Global); ok {
					globals = append(globals, v)
				}
			}
		}
	}
	return globals
}

package vet

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// findLostPointers finds where Start keeps a pointer into a variable, and returns a copy of that. If it
// also keeps the address of the whole, the match goes on with the original, and nothing is lost.
func findLostPointers(r *reach) (found []hazard) {
	for _, f := range r.functions {
		state := returnedVariable(f)
		if r.role[f] != "Start" || state == nil || slices.ContainsFunc(*state.Referrers(), func(user ssa.Instruction) bool { return mayKeep(user, state) }) {
			continue
		}
		for instruction := range instructions(f) {
			if store, ok := instruction.(*ssa.Store); ok && pointsInto(store.Val, state) {
				found = append(found, hazard{lostPointer, store.Pos(), "this points into a variable of which Start returns a copy", f, r})
			}
		}
	}
	return found
}

func returnedVariable(f *ssa.Function) *ssa.Alloc {
	for instruction := range instructions(f) {
		if returned, ok := instruction.(*ssa.Return); ok && len(returned.Results) == 1 {
			if load, ok := returned.Results[0].(*ssa.UnOp); ok && load.Op == token.MUL {
				variable, _ := load.X.(*ssa.Alloc)
				return variable
			}
		}
	}
	return nil
}

func mayKeep(user ssa.Instruction, address ssa.Value) bool {
	switch user := user.(type) {
	case *ssa.Store:
		return user.Val == address
	case ssa.CallInstruction, *ssa.MakeInterface:
		return true
	}
	return false
}

func pointsInto(v ssa.Value, variable *ssa.Alloc) bool {
	switch v.(type) {
	case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Slice, *ssa.MakeInterface:
		return containerOf(v) == variable || pointsInto(containerOf(v), variable)
	}
	return false
}

// Package vet finds what keeps a game from being deterministic, or from running in a browser.
//
// An analyzer marks the hazards in each package, whoever calls them. A call graph of the whole
// program then picks those that the game's rules can reach, and adds what only it can see.
package vet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
)

// Finding is one line of source that must change.
type Finding struct {
	Position token.Position
	Message  string

	kind kind
	// module is set if the line is not in the game's own. Then exit is where that leads to it, if known.
	module string
	exit   token.Position
}

func (f Finding) String() string { return fmt.Sprintf("%s: %s", f.Position, f.Message) }

// Check returns the findings in a package and all that it imports, in the order of their
// positions. The go command runs in dir.
func Check(ctx context.Context, dir, pattern string) ([]Finding, error) {
	loaded, err := load(ctx, dir, pattern)
	if err != nil {
		return nil, err
	}
	waivers, findings := readWaivers(loaded)
	found, err := findHazards(loaded, waivers)
	if err != nil {
		return nil, err
	}
	fset := loaded[0].Fset
	slices.SortStableFunc(found, func(a, b hazard) int { return cmp.Or(cmp.Compare(a.pos, b.pos), cmp.Compare(a.kind, b.kind)) })
	for _, h := range slices.CompactFunc(found, func(a, b hazard) bool { return a.pos == b.pos && a.kind == b.kind }) {
		if !slices.ContainsFunc(waivers, h.isWaivedBy) {
			message := fmt.Sprintf("%s: %s [%s: %s]", h.what, fixes[h.kind], h.kind, strings.Join(h.from.path(h.in), " > "))
			findings = append(findings, Finding{fset.Position(h.pos), message, h.kind, h.from.otherModule(h.in), fset.Position(h.from.exit(h.in))})
		}
	}
	slices.SortFunc(findings, byPosition)
	return findings, nil
}

func byPosition(a, b Finding) int {
	return cmp.Or(cmp.Compare(a.Position.Filename, b.Position.Filename), cmp.Compare(a.Position.Offset, b.Position.Offset), cmp.Compare(a.kind, b.kind))
}

func findHazards(loaded []*packages.Package, waivers []waiver) ([]hazard, error) {
	program := buildProgram(loaded)
	startUp := program.follow(program.startUp(), nil)
	rules, beside := program.follow(program.rules(), startUp), program.follow(program.besideRules(startUp), startUp)
	if len(rules.functions) == 0 {
		return nil, errors.New("no netcode.Game is given a Start or a Step there: name the game's main package")
	}
	analysed, err := checker.Analyze([]*analysis.Analyzer{hazards}, loaded, nil)
	if err != nil {
		return nil, err
	}
	found := slices.Concat(rules.dynamicHazards(), findSharing(rules, beside, waivers), findLostPointers(rules), findConversions(rules))
	for _, action := range analysed.Roots {
		for _, d := range action.Diagnostics {
			if in := rules.around(d.Pos); in != nil {
				found = append(found, hazard{kind(d.Category), d.Pos, d.Message, in, rules})
			}
		}
	}
	return slices.Concat(found, startUp.browserFaults(), beside.browserFaults(), rules.browserFaults()), nil
}

// Group puts one finding in place of those of one kind in another module. It stands where the game calls that.
func Group(findings []Finding) (grouped []Finding) {
	for i, f := range findings {
		alike := func(other Finding) bool { return other.module == f.module && other.kind == f.kind }
		if f.module == "" {
			grouped = append(grouped, f)
			continue
		}
		if slices.IndexFunc(findings, alike) < i {
			continue
		}
		f.Message = fmt.Sprintf("in %s, at %s: %s", f.module, shortPosition(f.Position), f.Message)
		if more := len(slices.DeleteFunc(slices.Clone(findings), func(other Finding) bool { return !alike(other) })) - 1; more > 0 {
			f.Message += fmt.Sprintf(", and %d more there, which `hindsight vet --all` lists", more)
		}
		f.Message += fmt.Sprintf(". If that does no harm, write %s %s in %s: REASON", waiverPrefix, f.kind, f.module)
		if f.exit.IsValid() {
			f.Position = f.exit
		}
		grouped = append(grouped, f)
	}
	slices.SortFunc(grouped, byPosition)
	return grouped
}

func shortPosition(p token.Position) string {
	return fmt.Sprintf("%s:%d", filepath.Base(p.Filename), p.Line)
}

// A hazard is something that the game does, and must not.
type hazard struct {
	kind kind
	pos  token.Pos
	what string
	in   *ssa.Function
	from *reach
}

// A kind of hazard is what a waiver names.
type kind string

const (
	mapOrder    kind = "map"
	clock       kind = "clock"
	random      kind = "random"
	concurrency kind = "concurrency"
	global      kind = "global"
	inputOutput kind = "io"
	input       kind = "input"
	lostPointer kind = "copy"
	float       kind = "float"
	disk        kind = "disk"
	text        kind = "text"
)

var fixes = map[kind]string{
	mapOrder:    "range over slices.Sorted(maps.Keys(m)), or keep a slice",
	clock:       "count frames, as Frame.Number does",
	random:      "keep a rand.New(rand.NewPCG(setup.Seed, 0)) in the state, and list (*rand.PCG)(nil) in Game.Types",
	concurrency: "do the work in one loop",
	global:      "make it a field of the state",
	inputOutput: "load files before the match, and use Frame.Emit for effects",
	input:       "read it in Options.Read or ReadControls, and take it from Frame.Inputs",
	lostPointer: "hold what is pointed to by a pointer or a slice",
	float:       "use netcode.ToInt",
	text:        "use Reading.Typed, or Menu.Typed",
	disk:        "embed the file with go:embed, and read it from there, as ebitenutil.NewImageFromFileSystem does. Large ones go in files.FS",
}

package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

const waiverPrefix = "//hindsight:allow"

var waiverSyntax = regexp.MustCompile(`^` + waiverPrefix + `\s+(\w+)(?:\s+in\s+([^\s:]+))?\s*:\s*\S`)

// A waiver allows one kind of hazard, in a stretch of source or in what has a name.
type waiver struct {
	kind     kind
	from, to token.Pos
	// name is an import path, alone or with a function: PATH.Func or PATH.Type.Method.
	name string
}

func parseWaiver(comment string) (waiver, error) {
	parts := waiverSyntax.FindStringSubmatch(comment)
	if parts == nil {
		return waiver{}, fmt.Errorf("a waiver needs a kind and a reason: write %s KIND: REASON, or %[1]s KIND in PACKAGE: REASON", waiverPrefix)
	}
	w := waiver{kind: kind(strings.ToLower(parts[1])), name: parts[2]}
	if fixes[w.kind] == "" {
		return waiver{}, fmt.Errorf("a waiver has the kind %q: write one of %s", parts[1], slices.Sorted(maps.Keys(fixes)))
	}
	return w, nil
}

// readWaivers also returns a finding for each that is malformed.
func readWaivers(loaded []*packages.Package) (waivers []waiver, malformed []Finding) {
	for _, p := range loaded {
		for _, file := range p.Syntax {
			for _, group := range file.Comments {
				for _, comment := range group.List {
					if !strings.HasPrefix(comment.Text, waiverPrefix) {
						continue
					}
					if w, err := parseWaiver(comment.Text); err != nil {
						malformed = append(malformed, Finding{Position: p.Fset.Position(comment.Pos()), Message: err.Error()})
					} else {
						w.from, w.to = stretchOf(p.Fset.File(comment.Pos()), file, group)
						waivers = append(waivers, w)
					}
				}
			}
		}
	}
	return waivers, malformed
}

// stretchOf returns the source that comments are about: the function that they document, or the
// line that they end, or else the next.
func stretchOf(lines *token.File, file *ast.File, comments *ast.CommentGroup) (from, to token.Pos) {
	lineOf := func(pos token.Pos) int { return lines.PositionFor(pos, false).Line }
	line := lineOf(comments.End()) + 1
	for node := range ast.Preorder(file) {
		if f, ok := node.(*ast.FuncDecl); ok && f.Doc == comments {
			return f.Pos(), f.End()
		}
		if node.Pos() < comments.Pos() && lineOf(node.Pos()) == lineOf(comments.Pos()) {
			line = lineOf(comments.Pos())
		}
	}
	if line >= lines.LineCount() {
		return lines.LineStart(lines.LineCount()), file.FileEnd
	}
	return lines.LineStart(line), lines.LineStart(line + 1)
}

func (h hazard) isWaivedBy(w waiver) bool {
	if w.name == "" {
		return w.kind == h.kind && w.from <= h.pos && h.pos < w.to
	}
	object := objectOf(h.in)
	return w.kind == h.kind && object != nil && (within(object.Pkg().Path(), w.name) || qualifiedName(object) == w.name)
}

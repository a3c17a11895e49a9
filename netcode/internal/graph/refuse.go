package graph

import (
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
)

// A place is a type, and how the state's type leads to it.
type place struct {
	t    reflect.Type
	path string
	// owner is the struct of the last field on the way, and field that field's name.
	owner reflect.Type
	field string
}

func (p place) then(step string, t reflect.Type) place {
	p.t, p.path = t, p.path+step
	return p
}

// obstacles returns a sentence for each field that keeps values of a type from being saved.
func (d *declared) obstacles(t reflect.Type) (found []string) {
	type visit struct {
		t, owner reflect.Type
		field    string
	}
	seen := map[visit]bool{}
	for queue := []place{{t: t, path: inspect.TypeName(t)}}; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		if seen[visit{p.t, p.owner, p.field}] || d.omits(p.t) {
			continue
		}
		seen[visit{p.t, p.owner, p.field}] = true
		if why := d.objection(p.t); why != "" {
			found = append(found, fmt.Sprintf("%s has type %s: %s, or, if only drawing needs it, %s", p.path, p.t, why, d.howToOmit(p)))
		} else {
			queue = append(queue, d.next(p)...)
		}
	}
	return found
}

func refusal(obstacles []string) error {
	if len(obstacles) == 1 {
		return errors.New(obstacles[0])
	}
	return fmt.Errorf("%d fields can't be saved:\n  %s", len(obstacles), strings.Join(obstacles, "\n  "))
}

// next returns what saving goes on to.
func (d *declared) next(p place) (parts []place) {
	if a := d.adapters[p.t]; a != nil {
		return []place{p.then("", a.StandIn)}
	}
	switch t := p.t; t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			if !inspect.Skipped(f) {
				parts = append(parts, place{f.Type, p.path + "." + f.Name, t, f.Name})
			}
		}
	case reflect.Array:
		return []place{p.then("[0]", t.Elem())}
	case reflect.Pointer, reflect.Slice:
		// What is not a constant after all is found when the state is saved.
		if step := map[reflect.Kind]string{reflect.Slice: "[0]"}[t.Kind()]; !d.constants.haveType(t.Elem()) {
			return []place{p.then(step, t.Elem())}
		}
	case reflect.Map:
		return []place{p.then("[key]", t.Key()), p.then("[key]", t.Elem())}
	case reflect.Interface:
		for _, held := range d.types {
			if held.Implements(t) {
				parts = append(parts, p.then(".("+held.String()+")", held))
			}
		}
	}
	return parts
}

// objection says why no value of a type can be saved, and what to do.
func (d *declared) objection(t reflect.Type) string {
	switch kind := t.Kind(); {
	case d.adapters[t] != nil:
	case kind == reflect.Chan:
		return "a channel can't be saved. Hold a slice"
	case kind == reflect.UnsafePointer, kind == reflect.Uintptr:
		return "an address can't be saved. Hold a pointer"
	case kind == reflect.Map && !d.isKey(t.Key()):
		return "keys that hold pointers, interfaces or omitted fields have no order to be saved in. Key it by a number, a string or a constant"
	case t == reflect.TypeFor[time.Time]():
		return "clocks and time zones differ between machines. Count frames"
	case isMedia(t):
		return "it lives outside Go's memory. List each one in Game.Constants"
	case kind == reflect.Struct && d.origin(t) == standard && d.hasObstacle(t):
		return "it belongs to this process. Keep it outside the state"
	}
	return ""
}

// hasObstacle reports whether a field of a struct is one, or points to a struct that has one.
func (d *declared) hasObstacle(t reflect.Type) bool {
	for seen, queue := map[reflect.Type]bool{}, d.next(place{t: t}); len(queue) > 0; queue = queue[1:] {
		switch part := queue[0].t; {
		case seen[part], d.omits(part), part.Kind() == reflect.Interface: // What is in one is the game's.
		case part.Kind() != reflect.Struct && d.objection(part) != "":
			return true
		default:
			seen[part], queue = true, append(queue, d.next(queue[0])...)
		}
	}
	return false
}

// isKey reports whether values of a type are equal just if they are saved alike.
func (d *declared) isKey(t reflect.Type) bool {
	switch {
	case t.Size() == 0:
		return true
	case d.omits(t), d.adapters[t] != nil, t.Kind() == reflect.Interface:
		return false
	case t.Kind() == reflect.Pointer:
		return d.constants.haveType(t.Elem())
	case t.Kind() == reflect.Struct && slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return inspect.Skipped(f) && f.Type.Size() > 0 }):
		return false
	}
	return !slices.ContainsFunc(ownParts(t), func(part reflect.Type) bool { return !d.isKey(part) })
}

// isMedia reports whether a type is one of Ebitengine's handles to a picture, a sound or a font.
func isMedia(t reflect.Type) bool {
	pkg, isEbitengine := strings.CutPrefix(t.PkgPath(), "github.com/hajimehoshi/ebiten/v2")
	return isEbitengine && slices.Contains([]string{".Image", ".Shader", "/audio.Player", "/audio.Context", "/text/v2.GoTextFaceSource", "/text/v2.GoXFace"}, pkg+"."+t.Name())
}

// howToOmit names the least that must be left out.
func (d *declared) howToOmit(p place) string {
	value := p.t
	if p.t.Kind() == reflect.Struct && p.t != reflect.TypeFor[time.Time]() {
		value = reflect.PointerTo(p.t)
	}
	omit := fmt.Sprintf("add %s to Game.Omit", example(value, d.root.PkgPath()))
	switch {
	case p.owner == nil:
		return omit
	case d.origin(p.owner) != own:
		return fmt.Sprintf("%s. If the rules need it, give %s an adapter in Game.Adapters", omit, p.owner)
	}
	tag := fmt.Sprintf("tag the field %s.%s `netcode:\"-\"`", inspect.TypeName(p.owner), p.field)
	if p.t.Kind() == reflect.Struct {
		return tag + " or " + omit
	}
	return tag
}

type origin int

const (
	own origin = iota
	standard
	otherModule
)

// origin tells whether the author can change a type.
func (d *declared) origin(t reflect.Type) origin {
	pkg := t.PkgPath()
	if pkg == "" || pkg == "main" || pkg == d.root.PkgPath() || strings.HasPrefix(pkg+"/", mainModule()+"/") {
		return own
	}
	if first, _, _ := strings.Cut(pkg, "/"); !strings.Contains(first, ".") {
		return standard
	}
	return otherModule
}

var mainModule = sync.OnceValue(func() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return build.Main.Path
	}
	return ""
})

package graph

import (
	"errors"
	"fmt"
	"go/token"
	"path"
	"reflect"
	"runtime"
	"strings"
	"unsafe"

	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
)

// checkOmitted fails for an interface that holds a type which the game does not name.
func (s *Schema) checkOmitted(iface *shape, words *interfaceWords) {
	if words.tab == nil {
		return
	}
	if held := reflect.NewAt(iface.t, unsafe.Pointer(words)).Elem().Elem().Type(); !s.omits(held) {
		panic(fault{
			fmt.Errorf("holds a %s, which the game does not list: add %s to Game.Types", held, example(held, s.root.PkgPath())),
			func(v reflect.Value) bool {
				return v.Kind() == reflect.Interface && !v.IsNil() && v.Elem().Type() == held
			},
		})
	}
}

// function returns what a function is saved as, and fails for one that is not listed.
func (s *Schema) function(of *shape, f unsafe.Pointer) uint64 {
	if f == nil {
		return 0
	}
	if number, ok := s.constants.functions[f]; ok {
		return 1 + uint64(number)
	}
	code := *(*uintptr)(f) // A function value points to the address of its code, and then to what it has captured.
	panic(fault{
		errors.New(explainFunction(code, s.root.PkgPath())),
		func(v reflect.Value) bool {
			return v.Type() == of.t && v.Pointer() == code && s.constants.nameOf(v) == ""
		},
	})
}

func explainFunction(code uintptr, home string) string {
	const inStruct = "keep that in a struct with a method, and hold the struct in an interface"
	var f runtime.Frame
	for frames, more := runtime.CallersFrames([]uintptr{code + 1}), true; more; { // Those before the last are inlined.
		f, more = frames.Next()
	}
	name := sourceName(f.Function, home)
	if method, bound := strings.CutSuffix(name, "-fm"); bound {
		return fmt.Sprintf("holds the method %s bound to a value, which can't be saved: hold that value in an interface, and call the method on it", method)
	}
	if last := name[strings.LastIndex(name, ".")+1:]; last != "func" && strings.Trim(strings.TrimPrefix(last, "func"), "0123456789") == "" {
		return fmt.Sprintf("holds the function literal at %s:%d, and what a closure captures can't be saved: %s. "+
			"If it captures nothing that changes, make it once, and add it to Game.Constants", path.Base(f.File), f.Line, inStruct)
	}
	return fmt.Sprintf("holds the function %s, which the game does not list: add %[1]s to Game.Constants", name)
}

// sourceName turns the runtime's name of a function into what the source of the package home would write.
func sourceName(symbol, home string) string {
	dir, base := path.Split(symbol)
	pkg, name, _ := strings.Cut(base, ".")
	if dir+pkg == home || pkg == "main" {
		return name
	}
	if method, onPointer := strings.CutPrefix(name, "(*"); onPointer {
		return "(*" + pkg + "." + method
	}
	return pkg + "." + name
}

func (s *Schema) unlistedValue(to block) fault {
	return fault{
		fmt.Errorf("points to a %s that the game does not list, and that can't be copied: add it to Game.Constants", to.shape.t),
		to.isLedToBy,
	}
}

func lostPointer(to block, within *shape) fault {
	if within.adapter != nil {
		return fault{fmt.Errorf("points into a %s, which is saved by an adapter: point to the whole", within.t), to.isLedToBy}
	}
	return fault{errors.New("points into a field that is left out of the state: leave it out too, and set it in Game.Restore"), to.isLedToBy}
}

func (b block) isLedToBy(v reflect.Value) bool {
	return (v.Kind() == reflect.Pointer || v.Kind() == reflect.Slice) && v.UnsafePointer() == b.address
}

// example writes a value of a type, as the source of the package home would.
func example(t reflect.Type, home string) string {
	named, name := inspect.Pointee(t), t.String()
	switch pkg, _, _ := strings.Cut(named.String(), "."); {
	case named.PkgPath() == "":
	case named.PkgPath() == home:
		name = strings.Replace(name, pkg+".", "", 1)
	case !token.IsExported(named.Name()):
		return "a " + name + ", as its package returns one,"
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return "(" + name + ")(nil)"
	case reflect.Struct, reflect.Array, reflect.Slice, reflect.Map:
		return name + "{}"
	case reflect.String:
		return name + `("")`
	case reflect.Bool:
		return name + "(false)"
	}
	return name + "(0)"
}

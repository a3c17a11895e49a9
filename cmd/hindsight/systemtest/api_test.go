package systemtest

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

var recordAPI = flag.Bool("record", false, "write testdata/api.txt anew")

const apiFile = "testdata/api.txt"

// The listing makes each change of the API show in a review. Parameter names are left out, since
// renaming those breaks nothing.
func TestAPIIsAsListed(t *testing.T) {
	recorded, current := strings.FieldsFunc(string(read(t, apiFile)), func(r rune) bool { return r == '\n' }), listAPI(t)
	if *recordAPI {
		write(t, apiFile, []byte(strings.Join(current, "\n")+"\n"))
		return
	}
	for _, line := range recorded {
		if !slices.Contains(current, line) {
			t.Errorf("this has gone; if no doc shows it, run this test with -record\n\t%s", line)
		}
	}
	for _, line := range current {
		if !slices.Contains(recorded, line) {
			t.Errorf("new API; if it is meant to last, run this test with -record\n\t%s", line)
		}
	}
}

func listAPI(t *testing.T) (lines []string) {
	t.Helper()
	for _, lib := range libraries(t) {
		if !lib.internal() {
			lines = append(lines, lib.exports()...)
		}
	}
	testenv.Check(t, buildCommand())
	lines = slices.Concat(lines, listCommand(t), listRoutes(t), listElement(t))
	slices.Sort(lines)
	return slices.Compact(lines)
}

// A library is one of the module's packages that is not a program.
type library struct {
	*types.Package
	imports []string
}

func libraries(t *testing.T) (all []library) {
	t.Helper()
	sourceFiles(t)
	out := shell{t, root, nil}.run("go", "list", "-deps", "-export", "-f", `{{.ImportPath}}|{{.Name}}|{{join .Imports " "}}|{{.Export}}`, "./...")
	files := map[string]string{}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	for line := range strings.Lines(out) { // Each comes after its dependencies.
		fields := strings.SplitN(strings.TrimSpace(line), "|", 4)
		path, name, imports, file := fields[0], fields[1], fields[2], fields[3]
		if files[path] = file; strings.HasPrefix(path, module) && name != "main" && file != "" {
			pkg, err := packages.Import(path)
			testenv.Check(t, err)
			all = append(all, library{pkg, strings.Fields(imports)})
		}
	}
	return all
}

func (lib library) internal() bool { return strings.Contains(lib.Path(), "/internal") }

// exports has a line for each exported name, field and method.
func (lib library) exports() (lines []string) {
	for _, name := range lib.Scope().Names() {
		if object := lib.Scope().Lookup(name); object.Exported() {
			for _, line := range describe(object) {
				lines = append(lines, strings.ReplaceAll(lib.Path()+": "+line, module+"/", ""))
			}
		}
	}
	return lines
}

func describe(object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", object.Name(), object.Type(), object.Val())}
	case *types.Func:
		return []string{"func " + object.Name() + signature(object.Signature())}
	case *types.TypeName:
		return describeType(object)
	default:
		return []string{fmt.Sprintf("var %s %s", object.Name(), object.Type())}
	}
}

func describeType(object *types.TypeName) (lines []string) {
	name, named := object.Name(), types.Unalias(object.Type()).(*types.Named)
	kind := named.Underlying().String()
	if fields, ok := named.Underlying().(*types.Struct); ok {
		kind = map[bool]string{true: "comparable struct", false: "struct"}[types.Comparable(named)]
		for i := range fields.NumFields() {
			if field := fields.Field(i); field.Exported() {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("field %s.%s %s %s", name, field.Name(), typeString(field.Type()), fields.Tag(i))))
			}
		}
	}
	for method := range named.Methods() {
		if method.Exported() {
			receiver := name
			if _, pointer := method.Signature().Recv().Type().(*types.Pointer); pointer {
				receiver = "*" + name
			}
			lines = append(lines, "method "+receiver+"."+method.Name()+signature(method.Signature()))
		}
	}
	return append(lines, "type "+name+typeParameters(named.TypeParams())+" "+kind)
}

func typeString(t types.Type) string {
	if s, ok := t.(*types.Signature); ok {
		return "func" + signature(s)
	}
	return t.String()
}

func signature(s *types.Signature) string {
	list := func(tuple *types.Tuple) string {
		var names []string
		for v := range tuple.Variables() {
			names = append(names, typeString(v.Type()))
		}
		return strings.Join(names, ", ")
	}
	text := typeParameters(s.TypeParams()) + "(" + list(s.Params())
	if s.Variadic() {
		text += "..."
	}
	return strings.TrimSuffix(text+") ("+list(s.Results())+")", " ()")
}

func typeParameters(list *types.TypeParamList) string {
	var names []string
	for p := range list.TypeParams() {
		names = append(names, p.String()+" "+p.Constraint().String())
	}
	return strings.TrimSuffix("["+strings.Join(names, ", ")+"]", "[]")
}

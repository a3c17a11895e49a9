package vet

import (
	"go/types"
	"regexp"
)

// libraryHazards has what the libraries do that the rules must not, by the name that qualifiedName
// gives. The first row that matches counts, and one with no kind is harmless.
var libraryHazards = []struct {
	names *regexp.Regexp
	kind  kind
	does  string
}{
	{names(`time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker|LoadLocation)|context\.With(Timeout|Deadline).*`), clock, "reads the clock"},
	{names(ebitengine + `\.(Tick|ActualTPS|ActualFPS|CurrentTPS|CurrentFPS|TPS)`), clock, "reads the display's clock"},

	{names(`github.com/yohamta/donburi/ecs\.Time\.DeltaTime`), clock, "reads the clock"},

	{names(`math/rand(/v2)?\.New.*`), "", ""},
	{names(`math/rand(/v2)?\.\w+|crypto/rand\..*|hash/maphash\.(MakeSeed|Hash\..*)`), random, "draws other numbers on each machine"},

	{names(`maps\.(Keys|Values|All)|reflect\.Value\.(MapKeys|MapRange|Seq2?)|sync\.Map\.Range`), mapOrder, "goes through a map, in a random order"},
	{names(`sync\.(WaitGroup\.Go|Pool\.Get)|runtime\.(Gosched|NumCPU|GOMAXPROCS|NumGoroutine|SetFinalizer|AddCleanup)`), concurrency, "depends on the scheduler"},

	{names(ebitengine + `(/inpututil\..*|/exp/textinput\..*|\.\w*(Key|Mouse|Cursor|Wheel|Touch|Gamepad|InputChars|DroppedFiles|Focused)\w*)`), input, "reads this machine's controls"},
	{names(ebitengine + `\.(Window|Screen|Monitor|DeviceScale|IsFullscreen)\w*`), input, "reads this machine's display"},

	{names(`os\.Is\w+|net\.(Parse|IP|Split|Join).*|log/slog\.[A-Z]\w*Value|\S+\.Error\.\w+|\S+Error\.Error`), "", ""},
	{names(`(os|os/exec|os/user|net|net/http|syscall|syscall/js|database/sql|io/ioutil)\..*|path/filepath\.(Walk.*|Glob|Abs)`), inputOutput, "does I/O"},
	{names(`fmt\.(Print|Scan).*|log\.(Logger\.)?(Print|Fatal|Output).*|log/slog\.(Logger\.)?(Debug|Info|Warn|Error|Log).*`), inputOutput, "does I/O"},
	{names(ebitengine + `(/audio(/\w+)?\..*|/ebitenutil\.(NewImageFrom(File|URL)|OpenFile)|\.(Vibrate|Image\.(At|RGBA64At|ReadPixels)))`), inputOutput, "does I/O"},
}

// Of the library's functions that take a pointer, a slice or a map first, changers change it, unless they are readers.
var (
	changers = names(`math/rand(/v2)?\.\w+\.\w+|sync/atomic\..*|sync\.Map\..*|container/\w+\..*|(bytes\.Buffer|strings\.Builder)\..*` +
		`|sort\.(Sort|Stable|Slice|SliceStable|Ints|Strings|Float64s)|slices\.(Sort(Stable)?(Func)?|Reverse|Delete.*|Compact.*|Insert|Replace)|maps\.(Copy|DeleteFunc|Insert)`)
	readers = names(`.*\.(Load\w*|Len|Cap|String|Bytes|Front|Back|Next|Prev|Range|Do)`)
)

// diskReaders fail in a browser.
var diskReaders = names(`(os|io/ioutil)\.(Open|OpenFile|OpenRoot|OpenInRoot|ReadFile|ReadDir|DirFS)|path/filepath\.(Walk.*|Glob)` +
	`|(text|html)/template\.(Template\.)?Parse(Files|Glob)|archive/zip\.OpenReader|` + ebitengine + `/ebitenutil\.(NewImageFromFile|OpenFile)`)

// textReaders don't tell the page that the game takes text.
var textReaders = names(ebitengine + `\.(Append)?InputChars`)

// callLater keep a function that they are given.
var callLater = names(`(time|context)\.AfterFunc|syscall/js\.FuncOf|sync\.WaitGroup\.Go|` + hindsight + `/netcode/peer\.(Join|Peer\.Scene)`)

// sorters put what they are given in order.
var sorters = names(`slices\.Sort.*|sort\.(Sort|Stable|Slice|SliceStable|Ints|Strings|Float64s)`)

func names(pattern string) *regexp.Regexp { return regexp.MustCompile("^(" + pattern + ")$") }

// qualifiedName returns such as "time.Now" or "math/rand/v2.Rand.IntN", and for what is no function "".
func qualifiedName(object types.Object) string {
	f, ok := object.(*types.Func)
	if !ok || f.Pkg() == nil {
		return ""
	}
	name := f.Name()
	if receiver := f.Signature().Recv(); receiver != nil {
		t := receiver.Type()
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if named, ok := types.Unalias(t).(*types.Named); ok {
			name = named.Obj().Name() + "." + name
		}
	}
	return f.Pkg().Path() + "." + name
}

// shortName is qualifiedName as source would write it.
func shortName(f types.Object) string { return f.Pkg().Name() + qualifiedName(f)[len(f.Pkg().Path()):] }

// libraryHazard returns the kind of hazard that a function is, if any, and says what it does.
func libraryHazard(f types.Object) (_ kind, what string) {
	name := qualifiedName(f)
	for _, row := range libraryHazards {
		if row.names.MatchString(name) {
			return row.kind, shortName(f) + " " + row.does
		}
	}
	return "", ""
}

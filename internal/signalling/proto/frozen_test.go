package proto

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// A fixture is a message as the first release wrote it.
type fixture struct {
	sender   string
	data     []byte
	isBinary bool
}

func firstRelease(tb testing.TB) (all []fixture) {
	file, err := os.ReadFile("testdata/first-release.txt")
	if err != nil {
		tb.Fatal(err)
	}
	for line := range strings.Lines(string(file)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		words := strings.SplitN(line, " ", 3)
		f := fixture{sender: words[0], data: []byte(words[2]), isBinary: words[1] == "binary"}
		if f.isBinary {
			if f.data, err = hex.DecodeString(words[2]); err != nil {
				tb.Fatal(err)
			}
		}
		all = append(all, f)
	}
	return all
}

// object returns a text message's JSON, in which the order of keys does not count.
func object(t *testing.T, text []byte) (keys map[string]any) {
	t.Helper()
	if err := json.Unmarshal(text, &keys); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return keys
}

// A field that was lost in reading would be missing when the message is written
// again. And the first release reads what it wrote itself.
func TestFirstReleaseIsReadAndWrittenBack(t *testing.T) {
	for _, f := range firstRelease(t) {
		m, err := Decode(f.data, f.isBinary)
		if err != nil {
			t.Errorf("%q can't be read: %v", f.data, err)
			continue
		}
		again, isBinary := m.Append(nil)
		same := bytes.Equal(again, f.data) || !isBinary && reflect.DeepEqual(object(t, again), object(t, f.data))
		if !same || isBinary != f.isBinary {
			t.Errorf("the first release wrote\n%q\nand this one writes\n%q", f.data, again)
		}
	}
}

func TestFixturesHaveEveryMessageOfTheFirstRelease(t *testing.T) {
	const both = "0 1 2 3 4 signal "
	want := map[string]string{
		"client": both + "hello answer join report claim lock kick fetch leave " +
			"request:guest request:register request:resume request:login request:verify request:finalize " +
			"request:password request:logout request:delete request:elevate request:attest " +
			"request:inspect request:close-room request:kick request:ban request:unban",
		"server": both + "challenge welcome reply ice joined room grant probe warning error",
	}
	got := map[string][]string{}
	for _, f := range firstRelease(t) {
		got[f.sender] = append(got[f.sender], nameOf(t, f))
	}
	for sender, names := range want {
		for name := range strings.FieldsSeq(names) {
			if !slices.Contains(got[sender], name) {
				t.Errorf("there is no %s from the %s", name, sender)
			}
		}
	}
}

// nameOf returns a binary message's kind, or a text message's key and any verb.
func nameOf(t *testing.T, f fixture) string {
	if f.isBinary {
		return fmt.Sprint(f.data[0])
	}
	message := object(t, f.data)
	if request, ok := message["request"].(map[string]any); ok {
		return fmt.Sprint("request:", request["do"])
	}
	return strings.Join(slices.Collect(maps.Keys(message)), " ")
}

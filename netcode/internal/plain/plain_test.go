package plain

import (
	"bytes"
	"reflect"
	"testing"
)

type padded struct {
	Flag  bool
	Wide  int64
	Items [2]struct {
		small int8
		Big   int32
	}
	_ [3]byte
}

func mustLayout[T any](t testing.TB) *Layout[T] {
	t.Helper()
	l, err := NewLayout[T]()
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestPaddingNeverReachesTheEncoding(t *testing.T) {
	var v padded
	for i := range memory(&v) {
		memory(&v)[i] = 0xaa
	}
	v.Flag, v.Wide = true, 2
	v.Items[0].small, v.Items[0].Big, v.Items[1].small, v.Items[1].Big = 3, 4, -1, 6
	want := []byte{1, 2, 0, 0, 0, 0, 0, 0, 0, 3, 4, 0, 0, 0, 0xff, 6, 0, 0, 0}
	layout := mustLayout[padded](t)
	var back padded
	if got := layout.Append(nil, &v); !bytes.Equal(got, want) || layout.Decode(got, &back) != nil || back != v {
		t.Errorf("wrote %v, and read %+v", got, back)
	}
}

func FuzzDecode(f *testing.F) {
	layout := mustLayout[padded](f)
	f.Add(bytes.Repeat([]byte{7}, layout.Size()))
	f.Fuzz(func(t *testing.T, data []byte) {
		var v padded
		if err := layout.Decode(data, &v); (err == nil) != (len(data) == layout.Size()) || memory(&v)[0] > 1 {
			t.Errorf("got %v, and a boolean of %d", err, memory(&v)[0])
		}
	})
}

type node struct {
	Name  string
	Next  *node
	Stock map[string][]int
	Any   any
	Cache int `netcode:"-"`
	bytes [4]byte
}

func sampleNode() *node {
	n := &node{Name: "a", Stock: map[string][]int{"x": {1, 2}, "y": nil, "z": {3}}, Any: 1.5}
	n.Next = &node{Next: n}
	return n
}

func TestDiffAndPartsNameWhatChanged(t *testing.T) {
	for _, test := range []struct {
		change func(*node)
		want   []Difference
		part   string
	}{
		{func(n *node) { n.Cache++; n.Stock["y"] = []int{} }, nil, ""},
		{func(n *node) { n.Next.Name = "b" }, []Difference{{"node.Next.Name", "b", ""}}, "node.Next"},
		{func(n *node) { n.Stock["x"][1] = 5 }, []Difference{{"node.Stock[x][1]", "5", "2"}}, "node.Stock"},
		{func(n *node) { n.Stock["z"] = nil }, []Difference{{"node.Stock[z]", "length 0", "length 1"}}, "node.Stock"},
		{func(n *node) { delete(n.Stock, "z") }, []Difference{{"node.Stock", "2 keys", "3 other keys"}}, "node.Stock"},
		{func(n *node) { n.Any = 2.5 }, []Difference{{"node.Any", "2.5", "1.5"}}, "node.Any"},
		{func(n *node) { n.bytes[3] = 9 }, []Difference{{"node.bytes[3]", "9", "0"}}, "node.bytes"},
	} {
		changed := sampleNode()
		test.change(changed)
		if got := Diff(changed, sampleNode()); !reflect.DeepEqual(got, test.want) {
			t.Errorf("got %v, want %v", got, test.want)
		}
		for i, part := range Parts(changed) {
			if differs := part != Parts(sampleNode())[i]; differs != (part.Name == test.part) {
				t.Errorf("with %v, part %s differs: %t", test.want, part.Name, differs)
			}
		}
	}
}

func TestPartsLookInsideAWrapper(t *testing.T) {
	type wrapper struct{ inner struct{ A, B int } }
	if parts := Parts(&wrapper{inner: struct{ A, B int }{1, 2}}); len(parts) != 2 || parts[1].Name != "wrapper.inner.B" {
		t.Errorf("got %v", parts)
	}
}

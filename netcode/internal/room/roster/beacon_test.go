package roster

import "testing"

func FuzzBeacon(f *testing.F) {
	f.Add([]byte{7, 3, 4, 1, 200, 1, 2, 1, 201, 1, 2})
	f.Fuzz(func(t *testing.T, data []byte) {
		b, valid := parseBeacon(data)
		if !valid {
			return
		}
		if again, valid := parseBeacon(b.append(nil)); !valid || again != b {
			t.Errorf("%+v came back as %+v", b, again)
		}
	})
}

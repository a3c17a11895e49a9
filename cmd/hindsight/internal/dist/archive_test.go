package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"testing"
)

// The test of installing unpacks and runs the other kind of archive.
func TestZipHoldsItsFilesInOneFolder(t *testing.T) {
	files := []file{{"hindsight.exe", 0o755, []byte("program")}, {"docs/hosting.md", 0o644, []byte("manual")}}
	data, err := zipped("release", files)
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range files {
		if got, err := fs.ReadFile(archive, "release/"+f.name); err != nil || !bytes.Equal(got, f.data) {
			t.Errorf("%s holds %q: %v", f.name, got, err)
		}
	}
}

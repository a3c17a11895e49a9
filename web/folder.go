package web

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// readFolder returns all files in and below a folder, by their paths. It leaves out those whose
// names start with a dot.
func readFolder(folder fs.FS, maxBytes int64) (map[string][]byte, error) {
	files, left := map[string][]byte{}, maxBytes
	return files, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := err == nil && name != "." && strings.HasPrefix(entry.Name(), ".")
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err != nil || hidden || entry.IsDir():
			return err
		}
		info, err := fs.Stat(folder, name)
		if err != nil {
			return err
		}
		if left -= info.Size(); left < 0 {
			return fmt.Errorf("with %s its folder goes over the limit of %d MiB", name, maxBytes>>20)
		}
		files[name], err = fs.ReadFile(folder, name)
		return err
	})
}

// addFolder adds files to a site's, in a folder that is named for the hash of them all, and returns
// that. So they can name each other plainly, and still be cached for good.
func addFolder(site map[string]*asset, files map[string][]byte) (dir string) {
	var listing []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		listing = append(listing, name+hashOf(files[name])...)
	}
	dir = "assets/" + hashOf(listing) + "/"
	for name, data := range files {
		site[dir+name] = newAsset(data)
	}
	return dir
}

package gamebuild

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// stampFlag returns the linker's flag that marks a program with its source. It takes the browser's
// listing for every target, so that one source has one stamp.
func (l listing) stampFlag() (string, error) {
	sum, changed := xxhash.New(), time.Time{}
	for _, file := range l.sources() {
		info, err := os.Stat(file)
		if err != nil {
			return "", err
		}
		data, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		if _, _ = sum.Write(data); info.ModTime().After(changed) {
			changed = info.ModTime()
		}
	}
	for _, p := range l {
		if p.Module != nil && !p.editable() {
			_, _ = sum.WriteString(p.Module.Version)
		}
	}
	return fmt.Sprintf("-X %s/internal/stamp.Build=%s", modulePath, proto.NewBuild(sum.Sum64(), changed)), nil
}

// sources returns the files that the author can edit, and that can change how the game plays.
func (l listing) sources() (files []string) {
	for _, p := range l {
		if p.editable() {
			for _, name := range slices.Concat(p.GoFiles, p.EmbedFiles) {
				files = append(files, filepath.Join(p.Dir, name))
			}
		}
	}
	_ = filepath.WalkDir(l.filesDir(), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files = append(files, name)
		}
		return err // Few games have the folder.
	})
	return files
}

func (g Game) stampFlag(ctx context.Context) (string, error) {
	packages, err := g.list(ctx, browser)
	if err != nil {
		return "", err
	}
	return packages.stampFlag()
}

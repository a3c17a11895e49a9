package job

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// CheckDestination spares a match whose file could not be saved. It also keeps
// WriteFile from replacing a device, such as /dev/null.
func CheckDestination(path string) error {
	if path == "" {
		return nil
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file: name one to write", path)
	}
	trial, err := os.CreateTemp(filepath.Dir(path), ".trial")
	if err != nil {
		return unwritable(path, err)
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

// WriteFile replaces a file all at once, so that a crash leaves the old one.
func WriteFile(path string, data []byte, mode os.FileMode) error {
	scratch := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%s.%d", filepath.Base(path), os.Getpid()))
	defer os.Remove(scratch)
	err := os.WriteFile(scratch, data, mode)
	if err == nil {
		err = os.Rename(scratch, path)
	}
	if err != nil {
		return unwritable(path, err)
	}
	return nil
}

// unwritable leaves the name of the scratch file out of an error from package os.
func unwritable(path string, err error) error {
	return fmt.Errorf("%s can't be written (%w): name a file in a folder that you may write to", path, errors.Unwrap(err))
}

package job

import (
	"errors"
	"reflect"
	"testing"
)

func textOf(t *testing.T, job Job) string {
	t.Helper()
	text, err := job.text()
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestFlagOfANewerCommandIsRefused(t *testing.T) {
	for _, text := range []string{`{"Sim":{"Players":2,"Weather":3}}`, `{"Train":{}}`, `{}`, "[]"} {
		if _, err := parse(text); !errors.Is(err, ErrOtherVersion) {
			t.Errorf("%s gave %v", text, err)
		}
	}
}

func FuzzParseJob(f *testing.F) {
	f.Add(`{"Bot":{"URL":"localhost","CorruptAt":[60,180],"Loss":0.05}}`)
	f.Fuzz(func(t *testing.T, text string) {
		job, err := parse(text)
		if err != nil {
			return
		}
		if again, err := parse(textOf(t, *job)); err != nil || !reflect.DeepEqual(again, job) {
			t.Errorf("%+v came back as %+v, %v", job, again, err)
		}
	})
}

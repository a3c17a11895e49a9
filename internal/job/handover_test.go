package job

import (
	"errors"
	"reflect"
	"testing"
)

// firstRelease is a job with no flag set, as games of the first release read it.
const firstRelease = `1:{"Bot":{"URL":"","Secret":"","Name":"","Password":"","Register":false,"Resume":"","Quick":false,` +
	`"Spectate":false,"RelayOnly":false,"Players":0,"Frames":0,"Matches":0,"Record":"","Report":"","CorruptAt":null,` +
	`"NoWebRTC":false,"Lag":0,"Loss":0},"Sim":{"Players":0,"Frames":0,"RTT":0,"Jitter":0,"Loss":0,"Burst":0,"Drift":0,` +
	`"Seed":0,"Computer":false,"Record":""},"Verify":{"File":""},"JSON":false}`

func textOf(t *testing.T, job Job) string {
	t.Helper()
	text, err := job.text()
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestOlderGamesCanReadTheJob(t *testing.T) {
	if got := textOf(t, Job{Bot: &Bot{}, Sim: &Sim{}, Verify: &Verify{}}); got != firstRelease {
		t.Errorf("a field was renamed, or added without omitzero:\n%s", got)
	}
}

func TestFlagOfANewerCommandIsRefused(t *testing.T) {
	for _, text := range []string{`1:{"Sim":{"Players":2,"Weather":3}}`, `1:{"Train":{}}`, `1:{}`, `2:{"Sim":{}}`} {
		if _, err := parse(text); !errors.Is(err, errOtherVersion) {
			t.Errorf("%s gave %v", text, err)
		}
	}
}

func FuzzParseJob(f *testing.F) {
	f.Add(firstRelease)
	f.Add(`1:{"Bot":{"URL":"localhost","CorruptAt":[60,180],"Loss":0.05}}`)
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

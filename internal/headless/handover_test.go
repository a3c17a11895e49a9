package headless

import (
	"errors"
	"reflect"
	"strings"
	"testing"
)

// firstRelease is a job with no flag set, as games of the first release read it.
const firstRelease = `1:{"Bot":{"URL":"","Secret":"","Name":"","Password":"","Register":false,"Resume":"","Quick":false,` +
	`"Spectate":false,"RelayOnly":false,"Players":0,"Frames":0,"Matches":0,"Record":"","Report":"","CorruptAt":null,` +
	`"NoWebRTC":false,"Lag":0,"Loss":0},"Sim":{"Players":0,"Frames":0,"RTT":0,"Jitter":0,"Loss":0,"Burst":0,"Drift":0,` +
	`"Seed":0,"Computer":false,"Record":""},"Verify":{"File":""},"JSON":false}`

func handOver(t *testing.T, job Job) string {
	t.Helper()
	variable, err := job.Variable()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimPrefix(variable, jobVariable+"=")
}

func TestOlderGamesCanReadTheJob(t *testing.T) {
	if got := handOver(t, Job{Bot: &Bot{}, Sim: &Sim{}, Verify: &Verify{}}); got != firstRelease {
		t.Errorf("a field was renamed, or added without omitzero:\n%s", got)
	}
}

func TestFlagOfANewerCommandIsRefused(t *testing.T) {
	for _, text := range []string{`1:{"Sim":{"Players":2,"Bandwidth":9600}}`, `1:{"Train":{}}`, `2:{"Sim":{}}`} {
		if _, err := parseJob(text); !errors.Is(err, errOtherVersion) {
			t.Errorf("%s gave %v", text, err)
		}
	}
}

func FuzzParseJob(f *testing.F) {
	f.Add(firstRelease)
	f.Add(`1:{"Bot":{"URL":"localhost","CorruptAt":[60,180],"Loss":0.05}}`)
	f.Fuzz(func(t *testing.T, text string) {
		job, err := parseJob(text)
		if err != nil {
			return
		}
		if again, err := parseJob(handOver(t, job)); err != nil || !reflect.DeepEqual(again, job) {
			t.Errorf("%+v came back as %+v, %v", job, again, err)
		}
	})
}
